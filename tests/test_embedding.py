"""Other projects, built against the installed package."""

import os
import re
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest
from support import IS_LINUX, ROOT, needs, run, run_python

import fastfill as ff

TOOLS = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
CLIENTS = ROOT / "tests" / "clients"
linux_only = pytest.mark.skipif(not IS_LINUX, reason="uses GNU tools")


def config(option):
    return run([sys.executable, "-m", "fastfill", "config", f"--{option}"]).stdout.strip()


def test_config_names_the_folders():
    assert config("includedir") == ff.get_include()
    assert Path(config("cmakedir"), "fastfill-config.cmake").exists()
    assert ff.__version__ in Path(config("pkgconfigdir"), "fastfill.pc").read_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("example", "builders"),
    [("c", ["mesonpy"]), ("cpp", ["scikit_build_core", "nanobind"]), ("cython", [])],
)
def test_example(example, builders, tmp_path):
    needs(*builders)
    project = shutil.copytree(ROOT / "docs" / "examples" / example, tmp_path / "project")
    run([sys.executable, "-m", "pip", "install", "--no-build-isolation", "--no-deps", "--no-index",
         "--target", tmp_path / "installed", project],
        PATH=TOOLS, PKG_CONFIG_PATH=config("pkgconfigdir"))  # fmt: skip
    demo = f"sys.path.insert(0, {str(tmp_path / 'installed')!r})\n"
    assert "times as fast" in run_python(demo + (project / "demo.py").read_text()).stdout


@pytest.mark.slow
@linux_only
def test_example_without_python(tmp_path):
    needs("cmake")
    project = shutil.copytree(ROOT / "docs" / "examples" / "standalone", tmp_path / "project")
    run(["cmake", "-S", project, "-B", tmp_path / "build", "-DCMAKE_BUILD_TYPE=Release",
         f"-Dfastfill_DIR={config('cmakedir')}"], PATH=TOOLS)  # fmt: skip
    run(["cmake", "--build", tmp_path / "build"], PATH=TOOLS)
    assert "times as fast" in run([tmp_path / "build" / "frames"]).stdout


def build_client(directory, include):
    shutil.copy(CLIENTS / "client.pyx", directory)
    run_python(
        f"""
        from Cython.Build import cythonize
        from setuptools import Extension, setup
        extension = Extension("client", ["client.pyx"], include_dirs=[{str(include)!r}])
        setup(ext_modules=cythonize([extension]), script_args=["-q", "build_ext", "--inplace"])
        """,
        cwd=directory,
        CFLAGS="-O0",
    )


@pytest.mark.parametrize(
    "include",
    [ff.get_include(), pytest.param(CLIENTS / "version_1", marks=pytest.mark.slow)],
    ids=["now", "v1"],
)
def test_client(include, tmp_path):
    build_client(tmp_path, include)
    run_python(
        """
        import client
        from numpy.testing import assert_raises_regex as raises

        empty, zeros, ones, full = client.create(2, 3, "i2", [4, 5, 6])
        assert (empty.shape, empty.dtype) == ((2, 3), "i2") and is_aligned(empty)
        assert not zeros.any() and (ones == 1).all() and full.tolist() == [[4, 5, 6]] * 2
        assert ff.stats().live_bytes == 4 * 12  # one pool for all
        assert client.zeros_by_number(2, np.dtype("f2").num).dtype == "f2"
        for prototype in (full.T, np.ones((4, 4), object)[::2].T, np.ma.ones(2), [1.5]):
            like, expected = client.zeros_like(prototype), np.zeros_like(prototype, subok=False)
            assert type(like) is np.ndarray and like.strides == expected.strides and not like.any()
        client.fill_into(full[:, ::2], 9)
        assert full.tolist() == [[9, 5, 9]] * 2
        values = np.zeros(3)
        if client.fill_masked(values, b"\\1\\0\\7", 2) != -1:  # the table's first version lacks it
            assert values.tolist() == [2, 0, 2]
            assert client.fill_masked(values, values.view("u1"), 5) == 2 and values[0] == 2
        line, plane, box = client.fill_views()
        assert line.tolist() == [0, 3, 0, 3] and plane.tolist() == [[0, 0.5]] * 2
        assert box.sum(axis=(1, 2)).tolist() == [0, 8j]
        views = [np.zeros((2,) * rank, dtype, order) for rank, dtype, order in
                 zip([1, 2, 2, 3, 3], "hdqfi", "CCFCF")]
        client.fill_contiguous(*views)
        assert all((view == value).all() for value, view in enumerate(views, 1))
        for direct in (False, True):
            ff._core.allow_direct_adoption(direct)
            wrapped = client.wrap(9000, 4500, "i2")
            assert (wrapped == 7).all() and wrapped.flags.owndata and is_aligned(wrapped, 4096)
        assert client.allocate_and_free(5, MIB) % MIB == 0 and not client.allocate_and_free(5, 3)

        live = ff.stats().live_bytes
        raises(ValueError, "negative", client.create, -1, 3, "f4", 0)
        raises(ValueError, "too big", client.create, 2**62, 2**62, "f4", 0)
        raises(OverflowError, "too large", client.create, 2, 3, "f8", 10**400)
        if np.lib.NumpyVersion(np.__version__) >= "2.1.0":  # before, numpy.full wraps it
            raises(OverflowError, "300", client.create, 2, 3, "u1", 300)
        raises(ValueError, "ndim", client.zeros_by_number, 65, 1)
        raises(ValueError, "999", client.zeros_by_number, 2, 999)
        raises(ValueError, "read-only", client.fill_into, b"x", 1)
        raises(ValueError, "needs 10 bytes", client.wrap, 8, 5, "i2")
        raises(TypeError, "plain data", client.wrap, 8, 1, object)
        assert ff.stats().live_bytes == live
        """,
        cwd=tmp_path,
    )


@pytest.mark.slow
@pytest.mark.parametrize(("part", "version"), [("MAJOR", r"9\.\d+"), ("MINOR", r"1\.9")])
def test_version_mismatch_names_both_versions(part, version, tmp_path):
    header = Path(shutil.copytree(ff.get_include(), tmp_path / "include"), "fastfill_api.h")
    header.write_text(re.sub(rf"(#define FASTFILL_API_{part}) \d+", r"\1 9", header.read_text()))
    build_client(tmp_path, header.parent)
    error = run_python("import client", cwd=tmp_path, check=False).stderr
    assert re.search(rf"ImportError: .* {version}, .* 1\.\d+", error)


@linux_only
@pytest.mark.slow
def test_two_compiled_in_copies_do_not_clash(tmp_path):
    run(["cc", "-shared", "-fPIC", "-I", ff.get_include(), "-o", tmp_path / "1.so",
         CLIENTS / "standalone.c", *ff.get_sources()])  # fmt: skip
    shutil.copy(tmp_path / "1.so", tmp_path / "2.so")
    assert exported(tmp_path / "1.so") == ["keep_block"]
    run_python(
        """
        import ctypes
        first, second = (ctypes.CDLL(name, os.RTLD_GLOBAL) for name in ("./1.so", "./2.so"))
        assert [first.keep_block(5), second.keep_block(7), first.keep_block(1)] == [5, 7, 6]
        assert ff.stats().live_bytes == 0
        """,
        cwd=tmp_path,
    )


def exported(library):
    lines = run(["nm", "--dynamic", "--defined-only", library]).stdout.splitlines()
    return [
        name
        for *_, name in map(str.split, lines)
        if not name.startswith(("_init", "_fini", "__odr_asan"))
    ]


@linux_only
def test_extension_exports_only_its_init_symbol_and_a_mark_for_threadpoolctl():
    assert exported(ff._core.__file__) == ["PyInit__core", "fastfill_python_extension"]


@linux_only
@pytest.mark.parametrize(("language", "standard"), [("c", "c11"), ("c++", "c++11")])
def test_headers_compile_cleanly(language, standard):
    header = Path(ff.get_include(), "fastfill_api.h")
    run(["cc", "-x", language, f"-std={standard}", "-Wall", "-Wextra", "-Werror", "-fsyntax-only",
         "-isystem", sysconfig.get_path("include"), header])  # fmt: skip
