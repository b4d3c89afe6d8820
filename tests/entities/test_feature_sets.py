"""A saved resolver must meet the features that it was trained on.

Each fixture holds a small resolver, documents with their words, clauses, mentions and tags spelt out, and what the
code that saved the resolver made of them. No rule runs here, so the rules may change. Never rewrite a fixture.
"""

import gzip
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import srsly

from spacy_power.entities.mentions.mention import ParsedDocument
from spacy_power.entities.ranker.features.pair_table import Fact, cross
from spacy_power.entities.ranker.features.sets import feature_set
from spacy_power.entities.ranker.older.blinding import blind_words
from spacy_power.entities.ranker.resolver import Resolver
from spacy_power.errors import PowerError
from spacy_power.frames.word import Word

FIXTURES = Path(__file__).parent / "fixtures"
KINDS = {"PERSON": "person", "ORG": "organization", "GPE": "place"}


class Record:
    """Stands for a word, a clause, a mention or a document."""

    child, has, owner_of = Word.child, Word.has, ParsedDocument.owner_of

    def __init__(self, **fields):
        vars(self).update(fields)


def build(stored):
    words = [Record(**fields, i=i, children=[]) for i, fields in enumerate(stored["words"])]
    for word in words:
        word.head = words[word.head]
        if word.head is not word:
            word.head.children.append(word)
    clauses = [Record(**fields) for fields in stored["clauses"]]
    for clause in clauses:
        clause.verb = words[clause.verb]
        clause.agents, clause.themes = ([words[i] for i in role] for role in (clause.agents, clause.themes))
    mentions = [Record(**fields, i=i) for i, fields in enumerate(stored["mentions"])]
    for m in mentions:
        m.head, m.first, m.last = words[m.head], words[m.first], words[m.last]
        m.noun, m.name = Record(**m.noun), m.name and Record(**m.name)
        m.known_as = m.name.known_as if m.name else ""
        m.kinds = Record(likeliest=KINDS.get(m.head.ent))
        m.members = [mentions[i] for i in m.members]
        m.acts, m.undergoes = ([clauses[i] for i in role] for role in (m.acts, m.undergoes))
    document = Record(
        # The reader has no view on any pair.
        tree=Record(words=words, reading=Record(same=lambda first, second: np.full(second.shape, np.nan))),
        clause_of={clause.verb: clause for clause in clauses},
        mentions=mentions,
        at={words[i]: m for m in mentions for i in m.at},
    )
    tags = [Record(**{role: None if i is None else mentions[i] for role, i in tag.items()}) for tag in stored["tags"]]
    return document, tags


def pinned(version):
    documents = json.loads(gzip.decompress((FIXTURES / version / "documents.json.gz").read_bytes()))
    return [(*build(stored), stored["expected"]) for stored in documents]


@pytest.mark.parametrize("version", sorted(path.name for path in FIXTURES.glob("resolver_v*")))
def test_a_saved_resolver_meets_its_features_and_gives_its_probabilities(version):
    resolver = Resolver.load(str(FIXTURES / version))
    saved_again = Resolver.from_bytes(resolver.to_bytes())
    for document, tags, expected in pinned(version):
        pairs, described = resolver.features.extract(document, tags)
        assert [mention.i for mention in pairs.mentions] == expected["mentions"]
        assert pairs.anaphors.tolist() == expected["anaphors"]
        assert pairs.candidates.tolist() == expected["candidates"]
        assert pairs.features.tolist() == expected["pair_features"]
        assert described == expected["mention_features"]
        assert blind_words(document) == expected["blinded"]
        for each in (resolver, saved_again):
            found = each.predict(document, tags)
            assert found.links == pytest.approx(np.array(expected["links"]), abs=1e-4)
        # A feature with one value could be scrambled unseen.
        assert all(len(set(values)) > 1 for values in pairs.features.T.tolist())


def test_an_ensemble_of_format_1_opens_whole():
    single = (FIXTURES / "resolver_v1" / "resolver.msgpack").read_bytes()
    both = Resolver.from_bytes(srsly.msgpack_dumps(srsly.msgpack_loads(single) | {"partner": single}))
    assert both.averaged_with.to_bytes() == Resolver.from_bytes(single).to_bytes()


def test_a_resolver_with_unknown_features_is_refused():
    stored = srsly.msgpack_loads((FIXTURES / "resolver_v1" / "resolver.msgpack").read_bytes())
    stored["settings"]["features"] = "spacy_power.CorefFeatures.v99"
    with pytest.raises(PowerError, match=r"CorefFeatures\.v99.*Upgrade"):
        Resolver.from_bytes(srsly.msgpack_dumps(stored))


@pytest.mark.parametrize(
    ("feature", "message"),
    [(lambda p: Fact(p.rank, 65), "65 values"), (lambda p: cross(Fact(p.rank, 2), p.ahead), "invalid entry")],
)
def test_a_feature_cannot_leave_its_range(feature, message):
    document, tags, _ = pinned("resolver_v1")[0]
    with pytest.raises(ValueError, match=message):
        replace(feature_set("spacy_power.CorefFeatures.v1"), of_pairs=(feature,)).extract(document, tags)
