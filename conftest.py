"""Settings shared by the unit tests and the notebook runs."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["booktools.nbval_plugin"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference_data():
    """The folder of NIST problems and published tables, which the project does not ship."""
    folder = os.environ.get("LINREG_REFERENCE_DATA")
    if not folder:
        pytest.skip("LINREG_REFERENCE_DATA is not set")
    return Path(folder)
