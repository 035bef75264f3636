"""Real TensorFlow, PyTorch and JAX objects as arguments. Each runs if its library is installed."""

from importlib.util import find_spec

import pytest
from support import run_python

PROGRAMS = {
    "tensorflow": """
        import tensorflow as tf
        from tensorflow.core.framework import types_pb2
        from tensorflow.experimental import dtensor
        cpu = tf.config.list_physical_devices("CPU")[0]
        six = [tf.config.LogicalDeviceConfiguration()] * 6
        tf.config.set_logical_device_configuration(cpu, six)

        for number in types_pb2.DataType.values():
            if number % 100 not in (0, 20, 21):
                dtype = tf.as_dtype(number)
                expected = np.dtype(dtype.base_dtype.as_numpy_dtype)
                assert ff.as_dtype(dtype) == ff.as_dtype(number) == (
                    expected[0] if expected.names else expected), dtype
        for shape in (tf.constant([2, 3]), tf.Variable([2, 3]), tf.TensorShape([2, 3]),
                      [tf.constant(2), 3]):
            assert ff.zeros(shape).shape == (2, 3)
        assert ff.zeros(tf.TensorShape([])).shape == () and ff.eye(tf.constant(2)).shape == (2, 2)
        for value in (tf.ones([2, 3], tf.bfloat16), tf.Variable([1, 2]), tf.constant(["a"]),
                      tf.TensorShape([2, 3]), [tf.constant(1, tf.int64)] * 2, [[1, 2.5]], 2**40):
            for name in ("zeros_like", "constant"):
                np.testing.assert_array_equal(
                    getattr(ff, name)(value), np.asarray(tf.zeros_like(value) if name != "constant"
                                                         else tf.convert_to_tensor(value)),
                    strict=True)
        assert ff.fill([2], tf.constant(7, tf.int8)).dtype == np.int8
        assert ff.fill([2], tf.constant("a")).tolist() == [b"a", b"a"]
        for shape in (tf.TensorShape(None), tf.TensorShape([None, 2]), tf.constant([[2]])):
            raises(ValueError, ff.zeros, shape)
        raises(TypeError, ff.zeros, tf.constant([2.0]))
        raises(TypeError, ff.zeros, 2, tf.resource)
        raises(ValueError, ff.zeros_like, tf.ragged.constant([[1], [2, 3]]))
        raises(ValueError, ff.zeros_like, tf.sparse.eye(2))

        mesh = dtensor.create_mesh([("x", 2), ("y", 3)], devices=[f"CPU:{i}" for i in range(6)])
        for specs in (["x", "y"], ["y", dtensor.UNSHARDED], [dtensor.UNSHARDED] * 2):
            layout = dtensor.Layout(specs, mesh)
            shard = dtensor.unpack(tf.zeros([6, 12], layout=layout))[0]
            assert ff.zeros([6, 12], layout=layout).chunksize == tuple(shard.shape)
        """,
    "torch": """
        import torch
        assert ff.zeros(torch.Size([2, 3]), torch.bfloat16).dtype == ff.bfloat16
        assert ff.ones(torch.tensor([2, 3]), torch.double).dtype == np.float64
        for tensor in (torch.ones(2, 3, requires_grad=True), torch.ones(2, 3, device="meta")):
            assert ff.ones_like(tensor).tobytes() == ff.ones([2, 3]).tobytes()
        raises(ValueError, ff.zeros_like, torch.eye(2).to_sparse())
        raises(ValueError, ff.zeros_like, torch.nested.nested_tensor([[1], [2, 3]]))
        array = ff.ones(5)
        assert torch.from_dlpack(array).data_ptr() == array.ctypes.data
        """,
    "jax": """
        import jax, jax.numpy as jnp
        from jax.experimental import sparse
        assert ff.zeros(jnp.array([2, 3]), jnp.bfloat16).dtype == ff.bfloat16
        assert ff.ones_like(jnp.zeros((2, 3), jnp.int8)).tobytes() == b"\\1" * 6
        assert ff.zeros_like(jax.ShapeDtypeStruct((2,), jnp.float16)).dtype == np.float16
        assert ff.fill(2, jnp.float32(2.5)).tolist() == [2.5, 2.5]
        raises(ValueError, ff.zeros_like, sparse.BCOO.fromdense(jnp.eye(2)))
        """,
}


@pytest.mark.parametrize("library", PROGRAMS)
def test_real_objects(library):
    if find_spec(library) is None:
        pytest.skip(f"{library} is not installed")
    prelude = (
        "import numpy as np, fastfill as ff\nfrom numpy.testing import assert_raises as raises"
    )
    run_python(PROGRAMS[library], prelude=prelude)
