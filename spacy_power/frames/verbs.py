"""The predicate, agents, themes and targets of each verb."""

from __future__ import annotations

from collections.abc import Container

from spacy_power.frames.phrases import is_time
from spacy_power.frames.prepositional import PREPOSITIONAL_VERBS
from spacy_power.frames.proper_names import is_name
from spacy_power.frames.roles import Roles, heads_of
from spacy_power.frames.subjects import (
    DEEPEST,
    antecedent,
    inverted_speaker,
    is_finite,
    is_infinitive,
    is_passive,
    own_subject,
    subject_of,
)
from spacy_power.frames.tree import Tree, Word
from spacy_power.frames.words import (
    ADVERBIAL_NOUNS,
    COPULAS,
    INTRANSITIVE,
    OBJECT_CONTROL,
    PERCEPTION,
    RELATIVE_PRONOUNS,
    SEMI_AUXILIARIES,
    SPEECH_VERBS,
    TARGET_PREPOSITIONS,
)

# Verb forms in these positions are auxiliaries, adjectives ("armed men") or prepositions ("according to").
_NO_EVENT = frozenset({"aux", "auxpass", "amod", "prep", "compound", "nmod", "intj"})


def is_event_verb(word: Word) -> bool:
    """Whether a word is a verb, other than "be" and the auxiliaries."""
    return _is_verb(word) and _is_event(word)


def _is_verb(word: Word) -> bool:
    """The parser often finds a verb that the tagger missed: only a verb has an object, or an auxiliary."""
    if word.pos in ("VERB", "AUX"):
        return True
    if not word.children or word.pos not in ("NOUN", "PROPN", "ADJ", "ADP", "INTJ"):
        return False
    main_clause = word.dep in ("ROOT", "conj", "advcl", "relcl") and word.child("nsubj") is not None
    return (
        main_clause
        or word.child("dobj") is not None
        or any(c.dep == "aux" and c.tag in ("TO", "MD") for c in word.children)
    )


def _is_event(verb: Word) -> bool:
    if verb.dep in _NO_EVENT or verb.lemma == "be" or verb.tag == "MD" or not verb.lemma[:1].isalpha():
        return False
    return verb.pos != "AUX" or verb.lemma in ("have", "do", "get")


def verb_roles(tree: Tree, verb: Word, phrases: Container[str]) -> Roles:
    """Return a verb's roles, with `phrases` as prepositional verbs beside the built-in ones."""
    passive = is_passive(verb)
    subject = subject_of(tree, verb)
    objects, recipients = _objects(tree, verb, subject)
    particle = verb.child("prt")
    predicate = f"{verb.lemma} {particle.lower}" if particle else verb.lemma

    preposition = None
    if not objects and (found := _prepositional(tree, verb, phrases, passive)):
        predicate, preposition, theme = found
        objects = [theme] if theme else []
    if not objects and not passive:
        objects = _shared_object(tree, verb) or _raised_object(verb) or _gap(verb, subject)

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
    return Roles(predicate, heads_of(agents), heads_of(objects), heads_of(targets), passive)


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


def _objects(tree: Tree, verb: Word, subject: Word | None) -> tuple[list[Word], list[Word]]:
    """Return the direct and the indirect objects that the parse gives the verb."""
    speaker = inverted_speaker(tree, verb)
    direct: list[Word] = []
    indirect: list[Word] = []
    for child in verb.children:
        # Only a copula has an attribute: elsewhere the label marks an object.
        is_object = child.dep in ("dobj", "dative") or (child.dep == "attr" and verb.lemma not in COPULAS)
        if not is_object or child is speaker or child is subject or child.pos == "ADP":
            continue
        # What is said in a quotation is no object of the tag.
        if child.quote != verb.quote and verb.lemma in SPEECH_VERBS and (child.i < verb.i or verb.lemma == "say"):
            continue
        (indirect if child.dep == "dative" else direct).append(antecedent(child))
    if len(direct) > 1:
        fronted = [child for child in direct if child.i < verb.i]
        return fronted[:1] or direct[-1:], indirect + [c for c in (direct if fronted else direct[:-1]) if c.i > verb.i]
    return (direct, indirect) if direct else (indirect, [])


def _prepositional(
    tree: Tree, verb: Word, phrases: Container[str], passive: bool
) -> tuple[str, Word, Word | None] | None:
    """Return the predicate, preposition and object of a known prepositional verb."""
    particle = verb.child("prt")
    options = []
    for child in verb.children:
        if child.dep in ("prep", "dative", "advmod", "prt") and child.pos in ("ADP", "ADV"):
            options += [(f"{child.lower} {inner.lower}", inner) for inner in child.children if inner.dep == "prep"]
        if child.dep in ("prep", "dative"):
            before = tree.words[child.i - 1]
            if before.head is verb and before.dep in ("prt", "advmod", "prep"):
                options.append((f"{before.lower} {child.lower}", child))
            if not particle:
                options.append((child.lower, child))
    for words, preposition in options:
        predicate = f"{verb.lemma} {words}"
        if predicate not in PREPOSITIONAL_VERBS and predicate not in phrases:
            continue
        noun = preposition.child("pobj")
        if noun and not passive and not is_time(noun):
            return predicate, preposition, antecedent(noun)
        if not preposition.children and (passive or verb.dep == "relcl"):
            return predicate, preposition, None if passive else verb.head
    return None


def _is_joined(tree: Tree, first: Word, second: Word) -> bool:
    """Whether nothing but "and", commas and adverbs stands between two verbs."""
    between = tree.words[first.i + 1 : min(second.i, first.i + 5)]
    return second.i - first.i <= 5 and all(word.dep in ("cc", "punct", "advmod") for word in between)


def _shared_object(tree: Tree, verb: Word) -> list[Word]:
    """Return the object in "summoned and dismissed Thomas", to whichever verb the parse gave it."""
    if verb.lemma in INTRANSITIVE:
        return []
    current = verb
    for _ in range(DEEPEST):
        following = current.child("conj")
        if not following or not _is_joined(tree, current, following) or own_subject(following):
            break
        if (found := following.child("dobj")) and verb.lemma not in SPEECH_VERBS - {"warn", "beg", "urge", "order"}:
            return [antecedent(found)]
        current = following
    if verb.dep == "conj" and not own_subject(verb) and (found := verb.head.child("dobj")):
        fronted = found.i < verb.head.i and _is_joined(tree, verb.head, verb)
        if found.i > verb.i or fronted:
            return [antecedent(found)]
    return []


def _raised_object(verb: Word) -> list[Word]:
    """Return "him" in "allowed him to go", which the parse makes the subject of "go" alone."""
    complement = verb.child("ccomp")
    if complement is None or complement.i < verb.i or complement.child("mark") or is_finite(complement):
        return []
    # A complement with no verb of its own describes the object: "considered him a fool", "got it done".
    describes = complement.pos not in ("VERB", "AUX") or (complement.tag == "VBN" and not complement.child("auxpass"))
    takes_object = (
        verb.lemma in OBJECT_CONTROL or verb.lemma in PERCEPTION or (describes and verb.lemma not in SPEECH_VERBS)
    )
    subject = own_subject(complement)
    return [subject] if takes_object and subject else []


def _gap(verb: Word, subject: Word | None) -> list[Word]:
    """Return the noun in "the nurse David thanked" and "the man she wanted to marry"."""
    if verb.lemma in INTRANSITIVE or verb.child("xcomp", "ccomp", "attr", "acomp"):
        return []
    clause = verb.head if verb.dep == "xcomp" else verb
    if clause.dep != "relcl" or (clause is not verb and clause.child("dobj")):
        return []
    noun = clause.head
    if noun is subject or noun.lemma in ADVERBIAL_NOUNS or not (own_subject(clause) or is_infinitive(clause)):
        return []
    for child in (*clause.children, *verb.children):
        stranded = child.dep == "prep" and (not child.children or child.i < clause.i)
        if stranded or child.tag == "WRB" or child.has("poss", ("whose",)):
            return []
    if noun.lower == "all" and noun.dep == "nsubj" and noun.head.lemma == "be":
        # "All she wanted was a friend" says that she wanted a friend.
        return [found] if (found := noun.head.child("attr")) else []
    own = own_subject(clause)
    return [] if own and own.lower in RELATIVE_PRONOUNS else [noun]


def _passive_agents(tree: Tree, verb: Word) -> list[Word]:
    """Return the noun after "by", which "arrested and charged by the police" gives to both verbs."""
    # In "was given an order by the captain" the parse may hang the agent on the object.
    sharing = [verb, *(child for child in verb.children if child.dep == "dobj")]
    following = verb.child("conj")
    if following and _is_joined(tree, verb, following):
        sharing.append(following)
    for owner in sharing:
        for child in owner.children:
            noun = child.child("pobj") if child.lower == "by" and child.dep in ("agent", "prep") else None
            if noun and not is_time(noun):
                return [antecedent(noun)]
    return []
