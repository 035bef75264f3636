"""`python -m fastfill run` and `compare`."""

import multiprocessing
import os
import signal
import subprocess
import sys
import textwrap
import venv

import pytest
from support import needs, run

from fastfill._compare import verdict

RUN = [sys.executable, "-m", "fastfill", "run"]

IS_POOLED = """
def is_pooled(_=None):
    import numpy as np
    return np._core.multiarray.get_handler_name(np.arange(9) + 1) == "fastfill"
"""


def write(folder, program, name="job.py"):
    (folder / name).write_text(IS_POOLED + textwrap.dedent(program))
    return name


@pytest.mark.parametrize("start", [["job.py"], ["-m", "job"]])
@pytest.mark.parametrize(
    "ending",
    ["", "sys.exit(3)", "sys.exit('no')", "[][1]", "raise KeyboardInterrupt", "1 +",
     "os.kill(os.getpid(), signal.SIGTERM)"],
)  # fmt: skip
def test_is_what_python_would_run(start, ending, tmp_path):
    write(
        tmp_path,
        f"""
        import os, signal, sys
        print(sys.argv, sys.path, __name__, __file__, __spec__ and __spec__.name, sys.stdin.read(),
              "numpy" in sys.modules, sys.flags, signal.getsignal(signal.SIGINT), flush=True)
        import numpy
        {ending}
        """,
    )
    results = [
        subprocess.run(
            [sys.executable, "-B", *launcher, *start, "-h", "a b", "--pairs"],
            input="typed", capture_output=True, text=True, cwd=tmp_path,
        )
        for launcher in ([], RUN[1:])
    ]  # fmt: skip
    plain, ours = ((r.returncode, r.stdout, r.stderr) for r in results)
    assert ours == plain and ("typed" in ours[1] or "SyntaxError" in ours[2])


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_ctrl_c_reaches_the_program(tmp_path):
    write(tmp_path, "import numpy, time\nprint(flush=True)\ntime.sleep(60)")
    with subprocess.Popen(
        [*RUN, "job.py"], cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:  # fmt: skip
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in child.stderr.read() and child.wait() == -signal.SIGINT


@pytest.mark.parametrize("first", ["numpy", "fastfill", "fastfill.numpy", "numpy.linalg"])
def test_either_import_order(first, tmp_path):
    run([*RUN, write(tmp_path, f"import {first}\nassert is_pooled()")], cwd=tmp_path)


def test_the_programs_own_sitecustomize_still_runs(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "sitecustomize.py").write_text("MARK = 1")
    path = os.pathsep.join([str(tmp_path / "site"), os.environ.get("PYTHONPATH", "")])
    program = "import sys\nassert sys.modules['sitecustomize'].MARK and is_pooled()"
    run([*RUN, write(tmp_path, program)], cwd=tmp_path, PYTHONPATH=path)


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_process_pools_are_covered(method, tmp_path):
    program = f"""
        import multiprocessing
        if __name__ == "__main__":
            with multiprocessing.get_context({method!r}).Pool(2) as pool:
                assert is_pooled() and all(pool.map(is_pooled, range(4)))
        """
    run([*RUN, write(tmp_path, program)], cwd=tmp_path)


def test_joblib_workers_are_covered(tmp_path):
    needs("joblib")
    program = "import joblib\nassert all(joblib.Parallel(2)([joblib.delayed(is_pooled)()] * 4))"
    run([*RUN, write(tmp_path, program)], cwd=tmp_path)


@pytest.mark.slow
def test_dask_cluster_workers_are_covered(tmp_path):
    program = """
        from distributed import Client
        if __name__ == "__main__":
            with Client(n_workers=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as client:
                assert all(client.gather(client.map(is_pooled, range(4))))
        """
    run([*RUN, write(tmp_path, program)], cwd=tmp_path)


def test_a_child_python_without_fastfill_is_unharmed(tmp_path):
    venv.create(tmp_path / "bare")
    python = tmp_path / "bare" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    (tmp_path / "numpy.py").write_text("print('imported')")
    program = f"""
        import os, subprocess
        os.environ["PYTHONPATH"] = os.environ["PYTHONPATH"].split(os.pathsep)[0]
        subprocess.run([{str(python)!r}, "-c", "import numpy"], check=True, cwd="..")
        """
    (tmp_path / "job").mkdir()
    result = run([*RUN, write(tmp_path / "job", program)], cwd=tmp_path / "job")
    assert (result.stdout.split(), result.stderr) == (["imported"], "")


def test_bad_commands_are_explained():
    for words, message in [
        (RUN, "name a script"), ([*RUN, "absent.py"], "can't open file"),
        ([*RUN[:3], "compare"], "name a script"), ([*RUN[:3], "compare", "absent.py"], "status 2"),
        ([*RUN[:3], "config"], "--includedir"),
    ]:  # fmt: skip
        result = run(words, check=False)
        assert result.returncode and message in result.stderr


def test_compare_runs_each_side_in_turn(tmp_path):
    write(
        tmp_path, "import sys\nprint(is_pooled(), sys.argv[1:], file=open('log', 'a'), flush=True)"
    )
    report = run([*RUN[:3], "compare", "--pairs", 2, "job.py", "-x"], cwd=tmp_path).stdout
    sides = (False, False, True, True, False)
    assert (tmp_path / "log").read_text().splitlines() == [f"{side} ['-x']" for side in sides]
    assert all(
        text in report for text in ("5 times", "[5/5]", "page faults", "peak RSS", "as fast")
    )


def test_compare_says_plainly_when_there_is_no_gain():
    assert verdict([1.2, 1.3, 1.25]).startswith("With fastfill the program is 1.25 times as fast")
    assert "no gain" in verdict([1.2, 0.9, 1.25]) and "no gain" in verdict([1.01, 1.005])
    assert "slower" in verdict([0.9, 0.8])
