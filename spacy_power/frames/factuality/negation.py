"""Whether a verb is negated."""

from __future__ import annotations

from spacy_power.frames.phrases import is_rejected, whole_of
from spacy_power.frames.subjects import DEEPEST, is_finite, is_infinitive, own_subject
from spacy_power.frames.tree import Tree, Word
from spacy_power.frames.words import (
    DENIES_FROM,
    DENIES_GERUND,
    DENIES_INFINITIVE,
    NEGATION_STOPS,
    NEGATIVE_PRONOUNS,
)

_ARGUMENTS = ("nsubj", "nsubjpass", "dobj")


def is_negated(tree: Tree, verb: Word, depth: int = 0) -> bool:
    """Whether the text says that the verb's event does not happen."""
    own = _has_negation(tree, verb)
    if depth == DEEPEST:
        return own
    head = verb.head
    if verb.dep == "conj":
        if own or own_subject(verb) or head.has("cc", ("but", "yet")):
            return own
        subject = own_subject(head)
        shared = _shares_auxiliary(verb) or head.has("cc", ("or", "nor"))
        return bool(subject and is_negative(subject)) or (shared and is_negated(tree, head, depth + 1))
    if verb.dep == "pcomp":
        if head.lower == "without" or (head.lower == "of" and tree.lower_at(head.i - 1) == "instead"):
            return not own
        if head.lower == "from" and head.head.lemma in DENIES_FROM:
            return not is_negated(tree, head.head, depth + 1)
    if verb.dep in ("xcomp", "acomp") or is_small_clause(verb):
        denied = head.lemma in (
            DENIES_INFINITIVE if is_infinitive(verb) else DENIES_GERUND if verb.tag == "VBG" else ()
        )
        inherited = head.lemma not in NEGATION_STOPS and is_negated(tree, head, depth + 1)
        return own != (denied != inherited)
    return own


def is_small_clause(verb: Word) -> bool:
    """Whether a verb is a complement without a tense: "go" in "made him go"."""
    return verb.dep == "ccomp" and verb.i > verb.head.i and not is_finite(verb) and verb.quote == verb.head.quote


def _shares_auxiliary(verb: Word) -> bool:
    return verb.tag in ("VB", "VBN", "VBG") and not any(
        c.dep in ("aux", "auxpass") and c.tag != "TO" for c in verb.children
    )


def _has_negation(tree: Tree, verb: Word) -> bool:
    for child in verb.children:
        if child.dep == "neg" or (child.lower in ("never", "neither", "nor") and child.i < verb.i):
            following = tree.lower_at(child.i + 1)
            corrects = any(other.left == child.i + 1 and is_rejected(other) for other in verb.children)
            if following not in ("only", "just", "merely", "but") and not corrects:
                return True
        if child.lower in ("longer", "more") and tree.lower_at(child.i - 1) == "no" and child.dep == "advmod":
            return True
        argument = child if child.dep in _ARGUMENTS else child.child("pobj") if child.dep == "agent" else None
        if argument and is_negative(argument):
            return True
    return False


def is_negative(noun: Word) -> bool:
    """Whether a noun phrase picks out nothing: "nobody", "no officer", "neither Helen nor Tom"."""
    if noun.lower in NEGATIVE_PRONOUNS:
        # "Nothing but" means "only".
        return not any(child.lower in ("but", "except") for child in noun.children)
    negative = any(c.lower in ("no", "neither") and c.dep in ("det", "preconj") for c in noun.children)
    return negative or (noun.child("neg") is not None and (noun.lower == "one" or whole_of(noun) is not None))
