"""The predicate, agents, themes and targets of each verb."""

from __future__ import annotations

from collections.abc import Container

from spacy_power.frames.gapping import with_gapped
from spacy_power.frames.objects import is_joined, own_objects, prepositional_theme, understood_objects
from spacy_power.frames.phrases import is_rejected, is_time
from spacy_power.frames.proper_names import is_name
from spacy_power.frames.roles import Roles, heads_of
from spacy_power.frames.subjects import (
    antecedent,
    is_compound_participle,
    is_infinitive,
    is_passive,
    own_subject,
    subject_of,
)
from spacy_power.frames.tree import Tree, Word
from spacy_power.frames.words import (
    SEMI_AUXILIARIES,
    TARGET_PREPOSITIONS,
)

# Verb forms in these positions are auxiliaries, adjectives ("armed men") or prepositions ("according to").
_NO_EVENT = frozenset({"aux", "auxpass", "amod", "prep", "compound", "nmod", "intj"})


def verb_roles(tree: Tree, phrases: Container[str] = frozenset()) -> dict[Word, Roles]:
    """Return the roles of every verb but "be" and the auxiliaries, in order.

    Args:
        tree: The parse.
        phrases: Prepositional verbs to recognise beside the built-in ones.
    """
    return {word: _roles(tree, word, phrases) for word in tree.words if _is_verb(word) and _is_event(tree, word)}


def _is_verb(word: Word) -> bool:
    """The parser often finds a verb that the tagger missed: only a verb has an object, or an auxiliary."""
    if word.pos in ("VERB", "AUX"):
        return True
    if not word.children or word.pos not in ("NOUN", "PROPN", "ADJ", "ADP", "INTJ", "ADV"):
        return False
    main_clause = word.dep in ("ROOT", "conj", "advcl", "relcl") and word.child("nsubj") is not None
    return (
        main_clause
        or word.child("dobj") is not None
        or any(c.dep == "aux" and c.tag in ("TO", "MD") for c in word.children)
    )


def _is_event(tree: Tree, verb: Word) -> bool:
    if verb.in_heading or verb.lemma == "be" or not verb.lemma[:1].isalpha() or displaced_verb(tree, verb.head) is verb:
        return False
    if verb.tag == "MD":
        return displaced_verb(tree, verb) is not None
    if verb.dep in _NO_EVENT:
        # An adjective has no object, and an auxiliary no subject of its own.
        mislabelled = verb.dep in ("amod", "aux", "compound") and verb.child("dobj", "nsubj") is not None
        return mislabelled or (is_compound_participle(verb) and is_passive(verb))
    return verb.pos != "AUX" or verb.lemma in ("have", "do", "get")


def displaced_verb(tree: Tree, verb: Word) -> Word | None:
    """Return "forward" where the parse gives its place to another word: "please forward it", "I shall forward it"."""
    if (verb.lower != "please" and verb.tag != "MD") or verb.dep == "aux" or is_infinitive(verb):
        return None
    position = verb.i + 1 + (verb.tag == "MD" and tree.lower_at(verb.i + 1) == "you")
    if position >= len(tree.words):
        return None
    following = tree.words[position]
    if following.head is not verb or following.dep in ("prep", "xcomp", "ccomp", "neg", "conj"):
        return None
    if verb.tag == "MD":
        return following if following.pos in ("ADV", "ADP") and verb.child("dobj") else None
    polite = tree.lower_at(verb.i - 1) == "you" or own_subject(verb) is None
    # "Please her" and "please the king" have a true object.
    return following if polite and following.tag in ("NN", "RB", "RP", "JJ", "VB") else None


def _roles(tree: Tree, verb: Word, phrases: Container[str]) -> Roles:
    passive = is_passive(verb)
    subject = subject_of(tree, verb)
    objects, recipients = own_objects(tree, verb, subject)
    particle = verb.child("prt")
    predicate = f"{verb.lemma} {particle.lower}" if particle else verb.lemma

    preposition = None
    if not objects and (found := prepositional_theme(tree, verb, phrases, passive)):
        predicate, preposition, theme = found
        objects = [theme] if theme else []
    if not objects and not passive:
        objects = understood_objects(tree, verb, subject)

    agents = [*_list_opener(tree, verb, subject), subject] if subject else []
    if passive:
        # In "she was given an order" the subject is the recipient.
        if objects and verb.lemma not in ("name", "call", "elect", "appoint", "make"):
            recipients += agents
        else:
            objects = agents
        agents = _passive_agents(tree, verb)
    targets = recipients + [
        antecedent(noun)
        for child in verb.children
        if child.dep in ("prep", "dative") and child is not preposition and child.lower in TARGET_PREPOSITIONS
        if (noun := child.child("pobj")) and not is_time(noun)
    ]
    return with_gapped(tree, verb, Roles(predicate, heads_of(agents), heads_of(objects), heads_of(targets), passive))


def _list_opener(tree: Tree, verb: Word, subject: Word) -> list[Word]:
    """Return "Helen" in "Helen, Laura and Thomas left", which the parse may take for a form of address."""
    if verb.quote >= 0 or not subject.child("conj") or not is_name(subject) or tree.lower_at(subject.left - 1) != ",":
        return []
    before = tree.words[subject.left - 2]
    alike = before.ent == subject.ent or (before.dep == "nsubj" and is_name(before))
    return [before] if before.head is verb and before.dep in ("npadvmod", "nsubj") and alike else []


def is_semi_auxiliary(tree: Tree, verb: Word) -> bool:
    """Whether a verb only marks the tense or mood of an infinitive: "is going to", "used to"."""
    if verb.lower not in SEMI_AUXILIARIES or (verb.lower == "used" and is_passive(verb)):
        return False
    return tree.lower_at(verb.i + 1) in ("to", "na", "ta") and verb.child("xcomp") is not None


def _passive_agents(tree: Tree, verb: Word) -> list[Word]:
    """Return the nouns after "by", which "arrested and charged by the police" gives to both verbs."""
    if is_compound_participle(verb):
        return [child for child in verb.children if child.dep == "npadvmod"]
    # In "was given an order by the captain" the parse may hang the agent on the object.
    sharing = [verb, *(child for child in verb.children if child.dep == "dobj")]
    following = verb.child("conj")
    if following and is_joined(tree, verb, following):
        sharing.append(following)
    for owner in sharing:
        for child in owner.children:
            if child.lower != "by" or child.dep not in ("agent", "prep"):
                continue
            # "By the police and by the army", and "not by the police but by the army".
            repeated = [other for other in child.children if other.lower == "by" and other.dep == "conj"]
            nouns = (by.child("pobj") for by in (child, *repeated) if not is_rejected(by))
            if found := [antecedent(noun) for noun in nouns if noun and not is_time(noun)]:
                return found
    return []
