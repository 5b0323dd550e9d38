from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

CHECKOUT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def checks():
    """Inputs and answers that were computed without this package."""
    return CHECKOUT / "tests" / "checks"


@pytest.fixture(scope="session")
def nosofsky():
    """The folder with the data of Nosofsky et al. (1994), which may not be redistributed here."""
    folder = CHECKOUT.parent / "shared" / "real"
    if not folder.is_dir():
        pytest.skip("the data of Nosofsky et al. (1994) are not in ../shared/real")
    return folder
