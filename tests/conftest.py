import os
from pathlib import Path

import pytest
import spacy
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def parser():
    """The plain parser. Shared, so tests must not add pipes to it."""
    return spacy.load("en_core_web_sm")


@pytest.fixture(scope="session")
def nlp():
    """The parser with entity_power and its defaults. Shared, so tests must not change it."""
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("entity_power")
    return nlp


@pytest.fixture(scope="session")
def data():
    """The folder of public lexica and corpora."""
    if not os.environ.get("SPACY_POWER_DATA"):
        pytest.skip("set SPACY_POWER_DATA to run the tests that need the public data")
    return Path(os.environ["SPACY_POWER_DATA"])


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "data" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
