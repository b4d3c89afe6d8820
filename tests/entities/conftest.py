import re

import pytest

from spacy_power.entities.linking.linker import prepare
from spacy_power.frames.clauses import find_clauses
from spacy_power.frames.tree import read_tree


@pytest.fixture(scope="session")
def prepared(parser):
    """Returns a text's mentions and speech tags, before any is linked."""

    def run(text, *cast):
        tree = read_tree(parser(text))
        return prepare(tree, find_clauses(tree), cast=cast)

    return run


@pytest.fixture(scope="session")
def read(nlp):
    """Analyses a text whose [bracketed] phrases are of interest, and returns the entity of each, or None."""

    def entities(marked, pipeline=nlp):
        doc = pipeline(re.sub(r"[\[\]]", "", marked))
        found = []
        for number, match in enumerate(re.finditer(r"\[(.*?)\]", marked)):
            start = match.start() - 2 * number
            found.append(doc.char_span(start, start + len(match[1]), alignment_mode="expand")._.entity_power)
        return found

    return entities


@pytest.fixture(scope="session")
def pattern(read):
    """Spells which bracketed phrases are one entity: "aba", with "-" for a phrase that is none."""

    def letters(marked, **kwargs):
        names = [entity and entity.name for entity in read(marked, **kwargs)]
        order = [name for name in dict.fromkeys(names) if name]
        return "".join("abcdefgh"[order.index(name)] if name else "-" for name in names)

    return letters
