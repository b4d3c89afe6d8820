"""Marks a text that the bundled reader gets wrong. Once a mended reader gets it right, the test says so."""

import pytest


def misread(*values, why):
    return pytest.param(*values, marks=pytest.mark.xfail(strict=True, reason=why))
