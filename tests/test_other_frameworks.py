"""Other libraries' real objects as arguments. Each runs if its library is installed."""

import pytest
from support import needs, run_python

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
        raises(TypeError, ff.fill, [2], 1.5, tf.int32)
        for value in ([1, tf.constant(2, tf.int64)], [[1.5], [tf.constant(2, tf.float64)]],
                      [1, tf.constant(2, tf.float16)]):
            np.testing.assert_array_equal(ff.constant(value), tf.convert_to_tensor(value),
                                          strict=True)
        raises(ValueError, ff.zeros_like, [1.5, tf.constant(2)])
        import pandas as pd
        for series in (pd.Series(["a", "b"]), pd.Series([1, 2], dtype="Int64"),
                       pd.Series([1.5, 2], dtype="category"), pd.Series([1], ["nse"])):
            np.testing.assert_array_equal(ff.constant(series), tf.constant(series), strict=True)

        import itertools, keras
        same = lambda ours, theirs: np.testing.assert_array_equal(ours, theirs, strict=True)
        random = np.random.default_rng(0)
        levels = [{}, {"dtype": tf.int8}, {"on_value": 5}, {"off_value": -0.0},
        {"dtype": tf.bfloat16},
                  {"on_value": 0.9, "off_value": 0.1, "dtype": tf.float64},
                  {"on_value": True, "off_value": False}, {"on_value": "y", "off_value": "n"}]
        for shape in [(), (5,), (0,), (3, 4), (2, 1, 3), (700,)]:
            indices = random.integers(-2, 9, shape)
            axes = range(-1, len(shape) + 1)
            for depth, options, axis in itertools.product([0, 1, 7], levels, axes):
                same(ff.one_hot(indices, depth, axis=axis, **options),
                     tf.one_hot(indices, depth, axis=axis, **options).numpy())
            dtypes = [tf.bool, tf.float32, tf.int16]
            for maxlen, dtype in itertools.product([None, 0, 5, 300], dtypes):
                same(ff.sequence_mask(tf.constant(indices), maxlen, dtype),
                     tf.sequence_mask(indices, maxlen, dtype).numpy())
        raises(TypeError, ff.one_hot, [1], 2, 1, 0.5)
        lists = [random.integers(0, 99, size).tolist() for size in (3, 0, 9, 1, 5)]
        for sequences in (lists, [*map(np.array, lists)], [np.array(row, "i4") for row in lists],
                          [[0.5, 2.7], (1.5,)], np.ones((2, 3)), [[[1, 2]], [], [[3, 4], [5, 6]]]):
            for options in itertools.product([None, 2, 12], ["int32", float, "u1", object, "U3"],
                                             ["pre", "post"], ["pre", "post"], [0.0, 7]):
                same(ff.pad_sequences(sequences, *options),
                     keras.utils.pad_sequences(sequences, *options))

        def refill(buffer):
            for step in range(4):
                buffer[:] = step
                yield buffer
        for size in (16, 100_000):
            batches = tf.data.Dataset.from_generator(
                lambda: refill(ff.numpy.zeros(size)),
                output_signature=tf.TensorSpec([size], tf.float64),
            ).batch(4)
            assert next(iter(batches))[:, 0].numpy().tolist() == [0, 1, 2, 3]

        mesh = dtensor.create_mesh([("x", 2), ("y", 3)], devices=[f"CPU:{i}" for i in range(6)])
        for specs in (["x", "y"], ["y", dtensor.UNSHARDED], [dtensor.UNSHARDED] * 2):
            layout = dtensor.Layout(specs, mesh)
            shard = dtensor.unpack(tf.zeros([6, 12], layout=layout))[0]
            assert ff.zeros([6, 12], layout=layout).chunksize == tuple(shard.shape)
        """,
    "torch": """
        import torch
        assert [ff.as_dtype(getattr(torch, name)).name for name in ("complex32", "int1", "uint1")
                ] == ["complex32", "int1", "uint1"]
        raises(TypeError, ff.fill, [2], 1.5, torch.int32)
        assert ff.fill([2], 1.5, "int32").dtype == np.float32
        assert ff.numpy.zeros_like(torch.ones(2, 3).T).flags.c_contiguous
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
        buffer, sent = ff.numpy.zeros(100_000, "f4"), []
        for step in range(4):
            buffer[:] = step
            sent.append(jax.device_put(buffer).block_until_ready())
        assert [int(array[0]) for array in sent] == [0, 1, 2, 3]
        """,
    "pandas": """
        import pandas as pd
        frame = pd.DataFrame({"dtype": [1.0, 2, 3], "nnz": [4.0, 5, 6]})
        out = ff.numpy.zeros_like(frame)
        out.ravel()[::2] = 1
        assert out.sum() == 3 and ff.ones_like(frame).tolist() == [[1, 1]] * 3
        assert ff.zeros_like(pd.Series(["a"])).tolist() == [b""]
        assert ff.zeros_like(pd.Series([1, 2], ["nse", "numblocks"], "Int64")).dtype == np.int64
        assert ff.constant(pd.Series(["a"], dtype="category")).tolist() == [b"a"]
        assert ff.zeros(pd.Series([2, 3])).shape == (2, 3)
        raises(TypeError, ff.fill_into, frame, 1)
        """,
    "xarray": """
        import xarray as xr
        field = xr.DataArray(np.ones((2, 3), "f4"), attrs={"nnz": 1, "numblocks": 2})
        assert ff.zeros_like(field).tobytes() == bytes(24)
        assert ff.numpy.zeros_like(field.T).flags.c_contiguous
        raises(TypeError, ff.fill_into, field, 1)
        """,
    "astropy": """
        from astropy import units
        for out in (np.ma.zeros(2), np.zeros(2), np.zeros(2) * units.percent):
            expected = out.copy()
            np.copyto(expected, 50 * units.percent, casting="unsafe")
            assert repr(ff.fill_into(out, 50 * units.percent)) == repr(expected)
        assert ff.fill_into(np.ma.zeros(2), 50 * units.percent).tolist() == [50, 50]
        """,
}


@pytest.mark.parametrize("library", PROGRAMS)
def test_real_objects(library):
    needs(library)
    prelude = (
        "import numpy as np, fastfill as ff\nfrom numpy.testing import assert_raises as raises"
    )
    run_python(PROGRAMS[library], prelude=prelude)
