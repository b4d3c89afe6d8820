import pytest

from spacy_power.frames.clauses import find_clauses
from spacy_power.frames.tree import read_tree


def clauses(parser, text, triggers="all"):
    return {clause.predicate: clause for clause in find_clauses(read_tree(parser(text)), triggers=triggers)}


def cast(clause):
    return [" ".join(word.text for word in heads) for heads in (clause.agents, clause.themes, clause.targets)]


@pytest.mark.parametrize(
    ("text", "predicate", "agent", "theme"),
    [
        ("The deportation of migrants went on.", "deportation", "", "migrants"),
        ("The report lists police killings.", "killing", "police", ""),
        ("The attacks on women went on.", "attack", "", "women"),
        ("Her refusal was final.", "refusal", "Her", ""),
        ("Her arrest was in the news.", "arrest", "", "Her"),
        ("The arrest of Maria by the soldiers was in the news.", "arrest", "soldiers", "Maria"),
        ("Her criticism of the mayor was harsh.", "criticism", "Her", "mayor"),
        ("They gave him a beating.", "beating", "They", "him"),
        ("She was helpless.", "be helpless", "She", ""),
        ("He is in charge.", "be in charge", "He", ""),
        ("They are under arrest.", "be under arrest", "They", ""),
        ("She was afraid of the guard.", "be afraid", "She", "guard"),
    ],
)
def test_participants(parser, text, predicate, agent, theme):
    clause = clauses(parser, text)[predicate]
    assert cast(clause)[:2] == [agent, theme]
    assert clause.trigger == ("state" if predicate.startswith("be ") else "noun")
    assert predicate not in clauses(parser, text, "verbs")


@pytest.mark.parametrize(
    ("text", "verb", "predicate"),
    [("The police made an arrest.", "make", "arrest"), ("She felt helpless.", "feel", "be helpless")],
)
def test_a_verb_that_only_carries_an_event_gives_way(parser, text, verb, predicate):
    assert (list(clauses(parser, text, "verbs")), list(clauses(parser, text))) == ([verb], [predicate])


@pytest.mark.parametrize("text", ["She is Mexican.", "He is gay.", "She is ten years old.", "He is in the office."])
def test_who_or_where_someone_is_is_no_state(parser, text):
    assert clauses(parser, text) == {}


@pytest.mark.parametrize(
    ("text", "predicate", "negated", "modality"),
    [
        ("She did not regret her refusal.", "refusal", False, "actual"),
        ("The police made no arrest.", "arrest", True, "actual"),
        ("He was accused of murder.", "murder", False, "hypothetical"),
        ("They demanded her release.", "release", False, "hypothetical"),
        ("She was not afraid.", "be afraid", True, "actual"),
        ("She would be helpless.", "be helpless", False, "hypothetical"),
    ],
)
def test_whether_it_happened(parser, text, predicate, negated, modality):
    clause = clauses(parser, text)[predicate]
    assert (clause.negated, clause.modality) == (negated, modality)
