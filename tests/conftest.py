import pytest
import strategies
from emulators import CANNOT_RUN
from hypothesis import HealthCheck, settings
from support import EMULATOR

import fastfill as ff
from fastfill import _core

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("emulated", settings.get_profile("seeded"), max_examples=40)
settings.register_profile("ci", settings.get_profile("seeded"), max_examples=800)
settings.register_profile("long", settings.get_profile("seeded"), max_examples=20_000)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        for name, reason in CANNOT_RUN.get(EMULATOR, {}).items():
            if name in item.nodeid:
                item.add_marker(pytest.mark.skip(reason=f"{name} under {EMULATOR}: {reason}"))


@pytest.fixture(autouse=True)
def restore_settings():
    before = ff.configure()
    yield
    if ff.configure() != before:
        ff.configure(*before)


@pytest.fixture(params=["direct", "documented"])
def both_routes(request):
    """Runs a test with each way of handing a block to NumPy."""
    direct = request.param == "direct"
    assert _core.allow_direct_adoption(direct) == direct
    yield
    _core.allow_direct_adoption(True)


@pytest.fixture(scope="module", params=["default", "error"])
def both_filters(request):
    """Runs a comparison with NumPy with warnings shown, and with warnings as errors."""
    strategies.WARNING_ACTION[0] = request.param
    yield
    strategies.WARNING_ACTION[0] = "default"
