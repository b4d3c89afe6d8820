import pickle
import subprocess
import sys

import pytest
from spacy.tokens import Doc

from spacy_power import PowerError
from spacy_power.connotation.in_context.scorer import InContextScorer
from spacy_power.connotation.in_context.wording import hidden_words
from spacy_power.frames.clauses import add_nouns_and_states, find_clauses
from spacy_power.frames.tree import read_tree
from spacy_power.network import weights


@pytest.fixture(scope="module")
def scorer():
    return InContextScorer()


def scores(scorer, doc):
    """Each participant's scores, by the positions of its trigger and its head."""
    tree = read_tree(doc)
    clauses = add_nouns_and_states(tree, find_clauses(tree))
    return {
        (clause.verb.i, head.i): pair
        for clause, pairs in zip(clauses, scorer.score(tree, clauses), strict=True)
        for (_, head), pair in zip(clause.participants, pairs, strict=True)
    }


def of(scorer, doc, trigger, head):
    words = [token.text for token in doc]
    return scores(scorer, doc)[words.index(trigger), words.index(head)]


def reworded(doc, changes):
    """The same parse with other words, each given as "text" or "text/lemma"."""
    pairs = [changes.get(token.text, f"{token.text}/{token.lemma_}").split("/") for token in doc]
    return Doc(
        doc.vocab,
        words=[pair[0] for pair in pairs],
        lemmas=[pair[-1].lower() for pair in pairs],
        spaces=[bool(token.whitespace_) for token in doc],
        tags=[token.tag_ for token in doc],
        pos=[token.pos_ for token in doc],
        heads=[token.head.i for token in doc],
        deps=[token.dep_ for token in doc],
    )


def test_coercion_parts_the_agent_from_the_theme(scorer, parser):
    doc = parser("The police arrested Maria.")
    assert min(of(scorer, doc, "arrested", "police")) > 0.4
    assert max(of(scorer, doc, "arrested", "Maria")) < -0.4


def test_handling_a_thing_is_no_power(scorer, parser):
    power, agency = of(scorer, parser("She washed her hands."), "washed", "She")
    assert abs(power) < 0.25 < agency


def test_what_is_only_imagined_shows_no_power(scorer, parser):
    done, imagined = (
        of(scorer, parser(text), "evicting", "tenants")[0]
        for text in ("He kept evicting the tenants.", "He fantasised about evicting the tenants.")
    )
    assert done < -0.4
    assert abs(imagined) < 0.25


def test_an_owner_is_scored_by_what_is_done(scorer, parser):
    assert of(scorer, parser("The guard sprained my thumb."), "sprained", "my")[0] < -0.3


def test_every_participant_has_scores_within_the_scale(scorer, parser):
    found = scores(scorer, parser("Helen and Tom did not give the keys to Maria. She fainted. It rained."))
    assert len(found) == 6
    assert all(-1 <= score <= 1 for pair in found.values() for score in pair)


def test_a_text_without_events_has_no_scores(scorer, parser):
    assert scores(scorer, parser("")) == scores(scorer, parser("Good morning!")) == {}


STORY = (
    "Maria was ordered to leave by the young Mexican officers, who took her money. She is helpless, and she's begging "
    "the king for mercy. He blames himself for the deportation of the black workers, and his sister has fled to Paris."
)


@pytest.mark.parametrize(
    "changes",
    [
        {"Maria": "Jamal", "Paris": "Lagos"},
        {"She": "He", "she": "he", "her": "his", "He": "She", "his": "her", "himself": "herself"},
        {"king": "queen", "sister": "brother"},
        {"officers": "immigrants/immigrant", "workers": "Rohingya"},
        {"officers": "police", "workers": "minorities/minority", "king": "government"},
        {"young": "old", "Mexican": "Swedish", "black": "white"},
        {"She": "They", "she": "they", "was": "were/be", "is": "are/be", "'s": "’re", "has": "have", "her": "their"},
        {"He": "They", "blames": "blame", "himself": "themselves", "who": "which"},
    ],
)
def test_no_score_depends_on_who_anyone_is(scorer, parser, changes, monkeypatch):
    doc = parser(STORY)
    reading = read_tree(doc).reading  # Like the parse, the reading is held fixed.
    monkeypatch.setattr("spacy_power.frames.tree.read", lambda *_: reading)
    monkeypatch.setattr("spacy_power.frames.tree._last", {})
    assert set(changes) <= {token.text for token in doc}
    assert scores(scorer, reworded(doc, changes)) == scores(scorer, reworded(doc, {}))


def test_what_is_done_does_move_the_scores(scorer, parser):
    doc = parser(STORY)
    assert scores(scorer, reworded(doc, {"money": "advice"})) != scores(scorer, reworded(doc, {}))


def test_a_user_s_people_words_are_hidden(parser):
    tree = read_tree(parser("She oiled the gates and the lock."))
    assert {word.text for word in hidden_words(tree)} == {"She"}
    assert {word.text for word in hidden_words(tree, {"gate"})} == {"She", "gates"}


def test_a_saved_or_pickled_scorer_needs_no_folder(scorer, parser):
    doc = parser(STORY)
    restored = InContextScorer("gone").from_bytes(scorer.to_bytes())
    assert restored.describe() == scorer.describe()
    assert scores(pickle.loads(pickle.dumps(restored)), doc) == scores(scorer, doc)


def test_a_wrong_name_folder_or_format_is_explained(tmp_path, monkeypatch):
    with pytest.raises(PowerError, match="Did you mean 'fast'"):
        InContextScorer("fsat").describe()
    with pytest.raises(PowerError, match="no in-context model"):
        InContextScorer(tmp_path).describe()
    (tmp_path / "context.safetensors").write_bytes(weights.bundled("speakers").data[:-9])
    with pytest.raises(PowerError, match="does not hold a whole context"):
        InContextScorer(tmp_path).describe()
    (tmp_path / "context.safetensors").write_bytes(weights.bundled("speakers").data)
    with pytest.raises(PowerError, match="holds a speakers"):
        InContextScorer(tmp_path).describe()
    monkeypatch.setattr(weights, "FORMAT", 0)
    with pytest.raises(PowerError, match="Upgrade"):
        InContextScorer(tmp_path).describe()


def test_the_encoders_need_neither_torch_nor_transformers():
    code = (
        "import sys; sys.modules['torch'] = sys.modules['transformers'] = None;"
        "from spacy_power.connotation.in_context.scorer import bundled, load_encoder;"
        "assert len(load_encoder(bundled('context'))(['they', 'won'], [0, 0]).vectors) == 2"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
