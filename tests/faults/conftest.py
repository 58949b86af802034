import pytest


@pytest.fixture
def thorough(request):
    """True under `make test-faults`."""
    return request.config.getoption("--thorough")
