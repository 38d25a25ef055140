import os
import tempfile

import pytest

from tests.store.company import Company


@pytest.fixture
def machine():
    """Not in pytest's folder, which only root can enter."""
    if os.geteuid():
        pytest.skip("changing the user needs root")
    with tempfile.TemporaryDirectory(prefix="hubbound-company-") as folder:
        os.chmod(folder, 0o755)
        yield Company(folder)
