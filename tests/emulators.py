"""The tests that an emulator cannot run, with the reasons."""

_ON_BOTH = {
    "test_core.py": "it builds with this system's compiler; .ci/cross/core runs the C tests",
    "test_embedding.py": "the emulated Python has no compiler",
    "test_layers.py": "it checks the source, which is the same on every system",
}
_RSS = "RSS, page faults and limits are the emulator's, not the program's"
_FORK = "QEMU 7 aborts when the child of a process with several threads starts a thread"

CANNOT_RUN = {
    "qemu": _ON_BOTH
    | {
        "test_memory.py": _RSS,
        "test_memory_parity.py": _RSS,
        "test_other_libraries_memory": _RSS,
        "test_the_users_own_heap": _RSS,
        "test_fork_and_exit_with_live_threads": _FORK,
        "test_fork_while_other_threads": _FORK,
        "test_a_child_python_without": "a virtual environment cannot wrap the emulator's script",
    },
    "wine": _ON_BOTH
    | {
        "test_workers_make_the_shards": "Dask's cluster hangs, also without fastfill",
        "test_dask_cluster_workers": "Dask's cluster hangs, also without fastfill",
    },
}
