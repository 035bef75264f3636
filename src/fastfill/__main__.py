"""The commands of `python -m fastfill`. With none, it times a few calls beside NumPy's."""

import argparse
import os
import sys

from fastfill import _compare, _embedding, _report

_PROGRAM = "(script.py | -m module) [arguments]"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m fastfill", description=__doc__)
    commands = parser.add_subparsers(dest="command")
    # A `run` with a program never gets here: see _launch.py.
    run = commands.add_parser(
        "run", usage=f"%(prog)s {_PROGRAM}", help="run a program as python would, but faster"
    )
    compare = commands.add_parser(
        "compare",
        usage=f"%(prog)s [--pairs N] {_PROGRAM}",
        help="time a program several times, without fastfill and with it",
    )
    compare.add_argument("--pairs", type=int, default=5, help="of runs; 5 by default")
    config = commands.add_parser("config", help="print a folder that a build system needs")
    folders = config.add_mutually_exclusive_group(required=True)
    for option, folder in _embedding.FOLDERS.items():
        folders.add_argument(f"--{option}", dest="folder", action="store_const", const=folder)

    # The program's own arguments are not ours to read.
    words = sys.argv[1:]
    own = len(words)
    if words[:1] == ["compare"] and words[1:2] not in (["-h"], ["--help"]):
        own = (
            3
            if words[1:2] == ["--pairs"]
            else 2
            if "".join(words[1:2]).startswith("--pairs=")
            else 1
        )
    options = parser.parse_args(words[:own])
    if options.command == "run":
        run.error("name a script or a module")
    elif options.command == "compare":
        if not words[own:] or options.pairs < 2:
            compare.error("name a script or a module, and at least 2 pairs")
        _compare.compare(words[own:], options.pairs)
    elif options.command == "config":
        print(os.path.normpath(options.folder))
    else:
        _report.report()


if __name__ == "__main__":
    main()
