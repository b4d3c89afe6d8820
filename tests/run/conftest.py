import multiprocessing
import sys
from pathlib import Path

import pandas as pd
import pytest

import spacy_power
from spacy_power.run import job, worker

ARTICLES = pd.read_csv(Path(__file__).parents[2] / "examples" / "articles.csv", dtype=str).head(12)


@pytest.fixture(scope="module", autouse=True)
def _small_parts():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(job, "_PART_CHARS", (1, 1))
        yield


@pytest.fixture(scope="session")
def articles():
    """Twelve short articles, of which each is a part."""
    return ARTICLES


@pytest.fixture(scope="module")
def serial(_small_parts, nlp, tmp_path_factory):
    """The folder of an undisturbed run on one core."""
    folder = tmp_path_factory.mktemp("serial")
    spacy_power.analyze(ARTICLES, nlp=nlp, output=folder)
    return folder


@pytest.fixture
def before_each_document(monkeypatch):
    """Have a function called with the id of each document that is analysed."""
    flatten = worker.flatten

    def install(action):
        def patched(document, *rest):
            action(document.doc_id)
            return flatten(document, *rest)

        monkeypatch.setattr(worker, "flatten", patched)

    return install


@pytest.fixture
def start():
    """Start a function in a process of its own, without importing everything again."""
    if sys.platform != "linux":
        pytest.skip("needs fork")
    processes = []

    def start(function):
        processes.append(multiprocessing.get_context("fork").Process(target=function))
        processes[-1].start()
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.join()
