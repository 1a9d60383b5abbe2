import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["SPANA_OFFLINE"] = "1"
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real maps, tracks and signal logs."""
    folder = os.environ.get("SPANA_TEST_DATA")
    if not folder:
        pytest.skip("no real data: SPANA_TEST_DATA is unset")
    return Path(folder)


@pytest.fixture(scope="session")
def spana():
    """Runs the command line as a user would."""

    def run(*arguments, stdin=None):
        command = [sys.executable, "-m", "spana", *map(str, arguments)]
        return subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)

    return run
