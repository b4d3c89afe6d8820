"""Each case is a sentence and its frames, written "predicate(agents; themes; targets)" by their head words."""

import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_power.frames.clauses import find_clauses
from spacy_power.frames.tree import read_tree


def frames(doc, phrases=frozenset()):
    def roles(clause):
        return "; ".join(" ".join(w.text for w in role) for role in (clause.agents, clause.themes, clause.targets))

    return [f"{c.predicate}({roles(c).rstrip('; ')})" for c in find_clauses(read_tree(doc), phrases)]


CASES = {
    "The officer arrested Maria.": ["arrest(officer; Maria)"],
    "Maria was arrested by the officer.": ["arrest(officer; Maria)"],
    "All she wanted was a friend.": ["want(she; friend)"],
    "Maria was arrested.": ["arrest(; Maria)"],
    "He was arrested and charged by the police.": ["arrest(police; He)", "charge(police; He)"],
    "He was arrested and confessed everything.": ["arrest(; He)", "confess(He; everything)"],
    "She was given an order by the captain.": ["give(captain; order; She)"],
    "Helen and Laura questioned Thomas and David.": ["question(Helen Laura; Thomas David)"],
    "Helen, Laura and Thomas thanked the nurse.": ["thank(Helen Laura Thomas; nurse)"],
    "Helen, the manager, thanked the nurse.": ["thank(Helen; nurse)"],
    "Helen summoned and dismissed Thomas.": ["summon(Helen; Thomas)", "dismiss(Helen; Thomas)"],
    "The sheriff came and arrested Thomas.": ["come(sheriff)", "arrest(sheriff; Thomas)"],
    "The warden, who punished Thomas, resigned.": ["punish(warden; Thomas)", "resign(warden)"],
    "The nurse whom David thanked was tired.": ["thank(David; nurse)"],
    "The man she married was rich.": ["marry(she; man)"],
    "I remember the day she left.": ["remember(I; day)", "leave(she)"],
    "The council decided to dismiss Thomas.": ["decide(council)", "dismiss(council; Thomas)"],
    "The king forced the servant to obey the queen.": ["force(king; servant)", "obey(servant; queen)"],
    "The servant was ordered to obey the queen.": ["order(; servant)", "obey(servant; queen)"],
    "She promised him to call the doctor.": ["promise(She; him)", "call(She; doctor)"],
    "They allowed her to visit the prisoner.": ["allow(They; her)", "visit(her; prisoner)"],
    "She was able to rescue the boy.": ["rescue(She; boy)"],
    "It is hard to please him.": ["please(; him)"],
    "Her decision to fire Thomas was wise.": ["fire(Her; Thomas)"],
    "The man arrested by the sheriff was hungry.": ["arrest(sheriff; man)"],
    "The woman guarding the prisoners slept.": ["guard(woman; prisoners)", "sleep(woman)"],
    "Ignoring the guards, she left.": ["ignore(she; guards)", "leave(she)"],
    "She accused him of robbing the widow.": ["accuse(She; him)", "rob(him; widow)"],
    "She left after thanking the nurse.": ["leave(She)", "thank(She; nurse)"],
    '"We won," said the coach.': ["win(We)", "say(coach)"],
    "“Go away!” cried Elizabeth.": ["go()", "cry(Elizabeth)"],
    "The coach singled Peter out.": ["single out(coach; Peter)"],
    "The servant bowed to the king.": ["bow to(servant; king)"],
    "The army cracked down on the rebels.": ["crack down on(army; rebels)"],
    "She went to the market.": ["go(She; ; market)"],
    "The minister called on Monday.": ["call(minister)"],
    "The police detained thousands of protesters.": ["detain(police; protesters)"],
    "Two of the guards beat him.": ["beat(guards; him)"],
    "The captain gave her an order.": ["give(captain; order; her)"],
    "Police fired bullets at the protesters.": ["fire(Police; bullets; protesters)"],
    "She is a doctor.": [],
}


@pytest.mark.parametrize("text", CASES)
def test_roles(parser, text):
    assert frames(parser(text)) == CASES[text]


def test_a_lexicon_adds_prepositional_verbs(parser):
    doc = parser("The boy cowered before the teacher.")
    assert frames(doc) == ["cower(boy)"]
    assert frames(doc, {"cower before"}) == ["cower before(boy; teacher)"]


@pytest.mark.parametrize(
    ("text", "reflexive"),
    [("Laura blamed herself.", True), ("They blamed each other.", True), ("Laura blamed her.", False)],
)
def test_reflexives(parser, text, reflexive):
    assert [clause.reflexive for clause in find_clauses(read_tree(parser(text)))] == [reflexive]


def test_a_speaker_parsed_as_an_object_is_the_agent():
    doc = Doc(
        Vocab(),
        words=['"', "Go", ",", '"', "said", "David"],
        spaces=[False, False, False, True, True, False],
        lemmas=['"', "go", ",", '"', "say", "David"],
        tags=["``", "VB", ",", "''", "VBD", "NNP"],
        pos=["PUNCT", "VERB", "PUNCT", "PUNCT", "VERB", "PROPN"],
        heads=[4, 4, 4, 4, 4, 4],
        deps=["punct", "ccomp", "punct", "punct", "ROOT", "dobj"],
    )
    assert frames(doc) == ["go()", "say(David)"]


def test_a_chain_of_thousands_of_verbs_does_not_overflow_the_stack():
    n = 3000
    doc = Doc(
        Vocab(),
        words=["She", *["ran"] * n],
        lemmas=["she", *["run"] * n],
        tags=["PRP", *["VBD"] * n],
        pos=["PRON", *["VERB"] * n],
        heads=[1, 1, *range(1, n)],
        deps=["nsubj", "ROOT", *["conj"] * (n - 1)],
    )
    assert frames(doc)[0] == "run(She)"
