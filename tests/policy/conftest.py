import pytest

from tests.policy.company import company


@pytest.fixture
def machine():
    with company() as made:
        yield made
