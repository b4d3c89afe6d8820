import pytest

from spacy_power.corpus.document import ReadOptions
from spacy_power.corpus.spool import Corpus


@pytest.fixture
def read():
    """Read a source, and return the corpus with its `documents` in a list."""

    def read(source, **settings):
        with Corpus(source, ReadOptions(**settings)) as corpus:
            corpus.documents = list(corpus)
        corpus.texts = {document.doc_id: document.text for document in corpus.documents}
        return corpus

    return read


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
