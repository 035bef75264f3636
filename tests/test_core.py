"""The C tests in tests/c, built with the system's compiler."""

import platform

import pytest
from support import GIB, IS_LINUX, IS_SANITIZED, MIB, ROOT, run

from fastfill import _core

pytestmark = pytest.mark.skipif(
    not IS_LINUX or IS_SANITIZED, reason=".ci/platforms and .ci/sanitizers run these their own way"
)


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    directory = tmp_path_factory.mktemp("core")
    run([ROOT / "tests/c/build", "core", directory / "core.o"])

    def build_program(name):
        run([ROOT / "tests/c/build", name, directory / name], CORE=directory / "core.o")
        return directory / name

    return build_program


def test_every_kernel_matches_the_model(build):
    checked = run([build("fills")]).stdout.split("checked")[1].split()
    assert "portable" in checked and _core.KERNEL in checked


def test_every_kernels_family_matches_the_model(build):
    checked = run([build("family")]).stdout.split("checked")[1].split()
    assert "portable" in checked and _core.KERNEL in checked


def test_best_kernel_is_chosen():
    with open("/proc/cpuinfo") as file:
        flags = file.read().split()
    best = "avx512" if "avx512bw" in flags else "avx2" if "avx2" in flags else "portable"
    assert ("neon" if platform.machine() == "aarch64" else best) == _core.KERNEL


@pytest.mark.slow
def test_stress_with_forks(build):
    assert "allocations" in run([build("stress"), 2, 8, "fork"]).stdout


@pytest.mark.slow
def test_shared_loops_end_however_threads_are_delayed(build):
    assert "each chunk ran once" in run([build("workers")]).stdout


def test_fills_are_shared_by_the_rules(build):
    assert "every rule holds" in run([build("sharing")]).stdout


@pytest.mark.slow
def test_lists_go_back_on_systems_like_macos(build):
    assert "both models pass" in run([build("macos_model")]).stdout


@pytest.mark.slow
def test_each_system_call_may_fail(build):
    assert "pthread_create" in run([build("faults")]).stdout


@pytest.fixture(scope="module")
def limits(build):
    return build("limits")


V2 = "1 0 0:1 {root} {base}/v2 rw shared:1 - cgroup2 cgroup2 rw\n"
V1 = (
    "1 0 0:1 {root} {base}/set rw - cgroup cgroup rw,cpuset\n"
    "2 0 0:2 {root} {base}/cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
    "3 0 0:3 {root} {base}/memory rw - cgroup cgroup rw,memory\n"
)
UNLIMITED = (2**40, 64)


@pytest.mark.parametrize(
    ("groups", "mounts", "root", "files", "expected"),
    [
        ("0::/", V2, "/", {"v2/memory.max": "max", "v2/cpu.max": "max 100000"}, UNLIMITED),
        ("0::/", V2, "/", {"v2/memory.max": GIB, "v2/cpu.max": "250000 100000"}, (GIB, 2)),
        (
            "0::/a/b", V2, "/",
            {"v2/a/memory.high": MIB, "v2/a/b/memory.max": GIB, "v2/a/b/cpu.max": "500 1000",
             "v2/c/memory.max": 1},
            (MIB, 1),
        ),
        (
            "3:memory:/docker/x\n2:cpu,cpuacct:/docker/x\n1:cpuset:/", V1, "/docker/x",
            {"memory/memory.limit_in_bytes": GIB, "cpu/cpu.cfs_quota_us": 300,
             "cpu/cpu.cfs_period_us": 100},
            (GIB, 3),
        ),
        (
            "3:memory:/job\n2:cpu,cpuacct:/job", V1, "/",
            {"memory/job/memory.limit_in_bytes": 2**63 - 4096, "cpu/job/cpu.cfs_quota_us": -1,
             "cpu/job/cpu.cfs_period_us": 100},
            UNLIMITED,
        ),
        ("nonsense", "nonsense", "/", {}, UNLIMITED),
    ],
)  # fmt: skip
def test_container_limits(limits, tmp_path, groups, mounts, root, files, expected):
    files = {"groups": groups, "mounts": mounts.format(root=root, base=tmp_path), **files}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    printed = run([limits, tmp_path / "groups", tmp_path / "mounts"]).stdout
    assert tuple(map(int, printed.split())) == expected
