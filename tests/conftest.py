import gc
import os
from datetime import datetime
from pathlib import Path

import catalogue
import numpy as np
import pytest
import spacy
from hypothesis import settings

from tests.made_up import make_study

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
# As on the command line. By default, searching the loaded libraries for cycles takes a tenth of the tests' time.
gc.set_threshold(50_000)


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


@pytest.fixture(scope="session")
def make():
    return make_study


@pytest.fixture(scope="session")
def news():
    """Thirty articles, in which the Post mostly has police arrest migrants and the Voice has migrants help them."""
    rng = np.random.default_rng(0)
    documents = {}
    for number in range(30):
        usual, rare = ("police", "arrest", "migrants"), ("migrants", "help", "police")
        usual, rare = (usual, rare) if number < 20 else (rare, usual)
        clauses = [usual if rng.random() < 0.9 else rare for _ in range(3 + number % 4)]
        documents[f"{number:03}"] = [
            *clauses,
            ("they|migrants", "fear", "the mayor|mayor", {"in_quote": True}),
            ("police", "run", None),
        ]
    columns = {
        "outlet": ("text", ["Post"] * 20 + ["Voice"] * 10),
        "date": ("date", [datetime(2019, 1 + number // 10, 1 + number % 10, 12) for number in range(30)]),
        "page count": ("integer", [None, *range(29)]),
    }
    return make_study(documents, {"officers": ["police"], "newcomers": ["migrant"]}, columns=columns)


@pytest.fixture
def _forgetting_my_components():
    """The manual's examples name their components "my_...", and spaCy lets a process register a name only once."""
    yield
    for key in [key for key in catalogue.REGISTRY if key[-1].removeprefix("en.").startswith("my_")]:
        del catalogue.REGISTRY[key]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "data" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
