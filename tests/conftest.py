import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=15, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def footage():
    """The folder of real footage, which is not part of the project."""
    folder = os.environ.get("CORRLIB_DATA")
    if not folder:
        pytest.skip("set CORRLIB_DATA to a folder with otb/ and thermal/")
    return Path(folder).resolve()
