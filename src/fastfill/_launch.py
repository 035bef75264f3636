"""`python -m fastfill run`: starting Python anew, so that it installs fastfill by itself.

The program then is what `python` would run, down to its tracebacks and signals. This file is
imported before NumPy is, and so must stay light.
"""

import os
import sys

_STARTUP = os.path.join(os.path.dirname(os.path.abspath(__file__)), "_startup")


def environment(is_installed: bool) -> dict[str, str]:
    """Python runs `_startup/sitecustomize.py` at start-up, and passes it on to its children."""
    variables = dict(os.environ)
    path = variables.pop("PYTHONPATH", "")
    folders = [part for part in path.split(os.pathsep) if part != _STARTUP] if path else []
    if folders := [_STARTUP] * is_installed + folders:
        variables["PYTHONPATH"] = os.pathsep.join(folders)
    return variables


def python_command(arguments: list[str]) -> list[str]:
    """This Python, with the options that it was given before `-m`."""
    if sys.flags.ignore_environment or sys.flags.no_site:
        sys.exit("fastfill: -E, -I and -S stop it from starting; call fastfill.install() instead")
    *options, last = sys.orig_argv[1 : len(sys.orig_argv) - len(sys.argv) + 1]
    joined = options.pop() if last == "fastfill" else last.removesuffix("fastfill")  # as in -um
    return [sys.executable, *options, *([joined[:-1]] if joined != "-m" else []), *arguments]


def run(arguments: list[str]) -> None:
    command = python_command(arguments)
    if sys.platform != "win32":
        os.execve(sys.executable, command, environment(True))
    import signal
    import subprocess

    signal.signal(signal.SIGINT, lambda *_: None)  # the child gets Ctrl-C too, and decides
    status = subprocess.call(command, env=environment(True))
    sys.exit(status - 2**32 if status >= 2**31 else status)  # Python exits with a signed int


def run_if_commanded() -> None:
    """While Python looks for the module of `-m`, `sys.argv[0]` is "-m"."""
    arguments = getattr(sys, "argv", [])
    if arguments[:2] == ["-m", "run"] and arguments[2:3] not in ([], ["-h"], ["--help"]):
        module = sys.orig_argv[-len(arguments)]
        if module == "fastfill" or (module.startswith("-") and module.endswith("mfastfill")):
            run(arguments[2:])
