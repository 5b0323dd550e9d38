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
def real_data():
    """The folder with published data sets, which may not be redistributed here."""
    folder = CHECKOUT.parent / "shared" / "real"
    if not folder.is_dir():
        pytest.skip("the published data sets are not in ../shared/real")
    return folder
