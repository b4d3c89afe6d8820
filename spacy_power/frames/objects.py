"""The objects of each verb, also where they follow a preposition, are shared or are understood."""

from __future__ import annotations

from collections.abc import Container

from spacy_power.frames.phrases import is_rejected, is_time
from spacy_power.frames.prepositional import PREPOSITIONAL_VERBS
from spacy_power.frames.subjects import DEEPEST, antecedent, inverted_speaker, is_finite, is_infinitive, own_subject
from spacy_power.frames.tree import Tree, Word
from spacy_power.frames.words import (
    ADVERBIAL_NOUNS,
    COPULAS,
    INTRANSITIVE,
    OBJECT_CONTROL,
    PERCEPTION,
    RELATIVE_PRONOUNS,
    SPEECH_VERBS,
    words,
)

# One can warn or beg someone, but in "laughed and thanked her" she is not laughed.
_SPEECH_WITHOUT_HEARER = SPEECH_VERBS - {"warn", "beg", "urge", "order"}
_DEGREES = words("best bit enough less little lot more much")


def own_objects(tree: Tree, verb: Word, subject: Word | None) -> tuple[list[Word], list[Word]]:
    """Return the direct and the indirect objects that the parse gives the verb."""
    speaker = inverted_speaker(tree, verb)
    direct: list[Word] = []
    indirect: list[Word] = []
    for child in verb.children:
        # Only a copula has an attribute: elsewhere the label marks an object.
        is_object = child.dep in ("dobj", "dative") or (child.dep == "attr" and verb.lemma not in COPULAS)
        # In "punished not Tom but David" the parser takes the object for an adverb.
        is_object = is_object or (child.dep == "npadvmod" and child.i > verb.i and is_rejected(child))
        if not is_object or _is_degree(child) or child is speaker or child is subject or child.pos == "ADP":
            continue
        # What is said in a quotation is no object of the tag.
        if child.quote != verb.quote and verb.lemma in SPEECH_VERBS and (child.i < verb.i or verb.lemma == "say"):
            continue
        (indirect if child.dep == "dative" else direct).append(antecedent(child))
    if len(direct) > 1:
        fronted = [child for child in direct if child.i < verb.i]
        return fronted[:1] or direct[-1:], indirect + [c for c in (direct if fronted else direct[:-1]) if c.i > verb.i]
    return (direct, indirect) if direct else (indirect, [])


def _is_degree(word: Word) -> bool:
    """Whether a supposed object only says how much: "cared little", "suffered a lot"."""
    return word.lower in _DEGREES and not word.child("nummod") and not word.has("prep", ("of",))


def prepositional_theme(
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
    for wording, preposition in options:
        predicate = f"{verb.lemma} {wording}"
        if predicate not in PREPOSITIONAL_VERBS and predicate not in phrases:
            continue
        noun = preposition.child("pobj")
        if noun and not passive and not is_time(noun):
            return predicate, preposition, antecedent(noun)
        if not preposition.children and (passive or verb.dep == "relcl"):
            return predicate, preposition, None if passive else verb.head
    return None


def is_joined(tree: Tree, first: Word, second: Word) -> bool:
    """Whether nothing but "and", commas and adverbs stands between two verbs."""
    between = tree.words[first.i + 1 : min(second.i, first.i + 5)]
    return second.i - first.i <= 5 and all(word.dep in ("cc", "punct", "advmod") for word in between)


def understood_objects(tree: Tree, verb: Word, subject: Word | None) -> list[Word]:
    """Return the object that an active verb has elsewhere in the sentence."""
    return _shared_object(tree, verb) or _raised_object(verb) or _gap(verb, subject)


def _shared_object(tree: Tree, verb: Word) -> list[Word]:
    """Return the object in "summoned and dismissed Thomas", to whichever verb the parse gave it."""
    if verb.lemma in INTRANSITIVE:
        return []
    current = verb
    for _ in range(DEEPEST):
        following = current.child("conj")
        if not following or not is_joined(tree, current, following) or own_subject(following):
            break
        if (found := following.child("dobj")) and verb.lemma not in _SPEECH_WITHOUT_HEARER:
            return [antecedent(found)]
        current = following
    if verb.dep == "conj" and not own_subject(verb) and (found := verb.head.child("dobj")):
        fronted = found.i < verb.head.i and is_joined(tree, verb.head, verb)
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
