"""A small run of a test by default, and the full one under the `system` marker."""

import pytest


def sizes(small, full):
    """The two values of a test's parameter."""
    return [
        pytest.param(small, id="small"),
        pytest.param(full, id="full", marks=pytest.mark.system),
    ]


def only_in_system(*values):
    """More values of a parameter, which the default run leaves out."""
    return [pytest.param(value, marks=pytest.mark.system) for value in values]
