import pytest
import spacy


@pytest.fixture(scope="session")
def results():
    """Returns all that is stored on a Doc, as plain data."""

    def plain(doc):
        return [f.to_dict() for f in doc._.power_frames], [e.to_dict() for e in doc._.entity_power.values()]

    return plain


@pytest.fixture(scope="session")
def story():
    return (
        'The officer arrested Maria Lopez on Monday. She begged him for help. "I trust you," she said.\n\n'
        "Helen and Thomas hired a lawyer. They did not blame Lopez."
    )


@pytest.fixture(scope="session")
def run(parser):
    """Parses a text, then runs new components on it. Each keyword is a factory and its settings."""

    def analyse(text, **components):
        doc = parser(text) if isinstance(text, str) else text
        for factory, config in components.items():
            doc = spacy.blank("en").add_pipe(factory, config=config)(doc)
        return doc

    return analyse


@pytest.fixture
def lexicon(tmp_path):
    path = tmp_path / "verbs.csv"
    path.write_text("verb,power,agency\narrest,agent,1\nbeg,theme,-1\nthank,equal,0\nrun,agent,1\nblame,agent,1\n")
    return str(path)
