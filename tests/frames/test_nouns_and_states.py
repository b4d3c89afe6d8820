import pytest

from spacy_power.frames.clauses import add_nouns_and_states, find_clauses, light_verbs
from spacy_power.frames.tree import read_tree


def clauses(parser, text, triggers="all"):
    tree = read_tree(parser(text))
    found = add_nouns_and_states(tree, find_clauses(tree)) if triggers == "all" else find_clauses(tree)
    return {clause.predicate: clause for clause in found if clause.verb not in light_verbs(found)}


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


@pytest.mark.parametrize(
    ("text", "predicate", "owner"),
    [
        ("The guard sprained my thumb.", "sprain", "my"),
        ("Bailiffs auctioned the widow's furniture.", "auction", "widow"),
        ("She admired his garden.", "admire", ""),
        ("I washed my hands.", "wash", ""),
    ],
)
def test_whose_body_or_belongings_are_acted_on(parser, text, predicate, owner):
    assert " ".join(word.text for word in clauses(parser, text)[predicate].owners) == owner
