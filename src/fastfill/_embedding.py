"""Where the installed headers and C sources are."""

import os

_PACKAGE = os.path.dirname(os.path.abspath(__file__))

# What `python -m fastfill config` prints. pkg-config's file lies above the headers that it names.
FOLDERS = {
    "includedir": os.path.join(_PACKAGE, "include"),
    "cmakedir": os.path.join(_PACKAGE, "cmake"),
    "pkgconfigdir": _PACKAGE,
}


def get_include() -> str:
    """The directory that holds `fastfill.h` and `fastfill_api.h`."""
    return FOLDERS["includedir"]


def get_sources() -> list[str]:
    """The core's C files, for a project that compiles them in. They need `get_include()`."""
    return sorted(
        os.path.join(directory, name)
        for directory, _, names in os.walk(os.path.join(_PACKAGE, "csrc"))
        for name in names
        if name.endswith(".c")
    )
