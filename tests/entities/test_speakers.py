import itertools
import re

import numpy as np
import pytest

from spacy_power import PowerError
from spacy_power.entities.dialogue import model as model_module
from spacy_power.entities.dialogue.chain import MOVES, pair_probabilities
from spacy_power.entities.dialogue.model import SpeakerModel, stack_features
from spacy_power.entities.linking.linker import link, prepare
from spacy_power.entities.ranker.resolver import Resolver
from spacy_power.frames.clauses import find_clauses
from spacy_power.frames.tree import read_tree
from spacy_power.network.weights import bundled

OPENING = '"Where were you?" asked [Helen].\n\n"At the mill," said [Thomas].\n\n'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (OPENING + '"[I] waited."\n\n"[I] know."\n\n' * 8, "ab" * 9),
        ('[Helen] met [Thomas].\n\n"[I] missed [you]."\n\n"Did [you]?"\n\n"Yes, Helen, [I] did."', "abbabb"),
        (OPENING + '"[I] waited for you.\n\n"[I] waited all day."\n\n"[I] am sorry."', "abaab"),
        (OPENING + '"[I] need [you], Helen," said [Laura].\n\n"[I] am coming."', "abcaca"),
        ('[Helen] sat down.\n\n"[I] am tired," said [the pigeon].', "abb"),
        ('Said the painter [Helen Marsh], "[I] refuse."', "aa"),
        ('Thomas waited. [Helen]\'s letter read: "[I] refuse."', "aa"),
        ('"[I] won," said [Helen Marsh], who beat Thomas Reed.\n\n"[I] trained for years."', "aaa"),
        ('Helen Marsh beat [Thomas Reed]. "[You] never know in this sport," she said.', "ab"),
    ],
)
def test_speakers_and_hearers(pattern, text, expected):
    assert pattern(text) == expected


def move(old, new):
    (speaker, hearer), (next_speaker, next_hearer) = old, new
    cases = {
        "both_stay": new == old,
        "they_swap": new == old[::-1],
        "speaker_turns_to_another": next_speaker == speaker,
        "another_speaks_to_hearer": next_hearer == hearer,
        "hearer_speaks_to_another": next_speaker == hearer,
        "another_speaks_to_speaker": next_hearer == speaker,
        "both_are_new": True,
    }
    return MOVES.index(next(name for name, holds in cases.items() if holds))


def test_the_chain_sums_over_every_way_that_the_turns_could_go():
    random = np.random.default_rng(0)
    candidates = np.array([[0, 1, 2], [1, 3, 0], [4, 1, 3], [3, 2, 4]])
    pairs, moves = random.random((4, 3, 3)) * (1 - np.eye(3)), random.random((4, len(MOVES)))
    expected = np.zeros(pairs.shape)
    for path in itertools.product(itertools.permutations(range(3), 2), repeat=4):
        people = [tuple(row[list(pair)]) for row, pair in zip(candidates, path, strict=True)]
        cells = (range(4), *zip(*path, strict=True))
        steps = [moves[turn, move(people[turn - 1], people[turn])] for turn in (1, 2, 3)]
        expected[cells] += pairs[cells].prod() * np.prod(steps)
    found = pair_probabilities(np, pairs[:, None], moves[:, None], candidates[:, None])[:, 0]
    assert found == pytest.approx(expected / expected[0].sum())


@pytest.fixture(scope="module")
def dialogue(parser):
    resolver = Resolver.load("fast")

    def describe(text):
        tree = read_tree(parser(text))
        document, tags = prepare(tree, find_clauses(tree))
        seen = []
        link(document, tags, resolver.predict(document, tags), lambda d: seen.append(d) or resolver.speakers.predict(d))
        return seen[0]

    return describe


def test_the_bundled_model_reads_every_feature_by_name(dialogue):
    described, model = dialogue(re.sub(r"[\[\]]", "", OPENING)), bundled("speakers").description
    assert (model["turn"], model["candidate"]) == (list(described.of_turns), list(described.of_candidates))
    people = [mention.key for mention in described.people]
    thomas = described.candidates[0].tolist().index(people.index("thomas"))
    of_thomas = {name: values[0, thomas] for name, values in described.of_candidates.items()}
    assert [of_thomas[f"tagged_by_name[{offset}]"] for offset in (-1, 0, 1)] == [0, 0, 1]
    assert described.of_turns["ends_in_question"].tolist() == [1, 0]


def test_swapping_genders_changes_no_feature(dialogue):
    text = '{} Reed met {} Marsh.\n\n"I waited," {} said.\n\n"I know, {} Reed," {} said.\n\n"Do you?"'
    model = bundled("speakers").description
    first, second = (
        stack_features(dialogue(text.format(*words)), model["turn"], model["candidate"])
        for words in (("Mr.", "Mrs.", "he", "Mr.", "she"), ("Mrs.", "Mr.", "she", "Mrs.", "he"))
    )
    assert first.of_candidates[..., model["candidate"].index("clashes_with_tag[0]")].any()
    assert all(np.array_equal(a, b) for a, b in zip(first, second, strict=True))


def test_a_model_for_other_features_is_refused(monkeypatch):
    monkeypatch.setattr(model_module, "FEATURE_SET", 0)
    with pytest.raises(PowerError, match="feature set 1, not 0"):
        SpeakerModel(bundled("speakers"))
