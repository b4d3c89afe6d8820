"""Whether a verb is negated, and whether it is stated as fact."""

from __future__ import annotations

from typing import Literal, NamedTuple

from spacy_power.frames.phrases import is_rejected, whole_of
from spacy_power.frames.subjects import DEEPEST, is_finite, is_infinitive, own_subject
from spacy_power.frames.tree import Tree, Word
from spacy_power.frames.words import (
    CONDITIONS,
    DENIES_FROM,
    DENIES_GERUND,
    DENIES_INFINITIVE,
    IMAGINES,
    IMPLIES_INFINITIVE,
    NEGATION_STOPS,
    NEGATIVE_PRONOUNS,
)

Modality = Literal["actual", "hypothetical", "question"]

_ARGUMENTS = ("nsubj", "nsubjpass", "dobj")
_CLAUSE_ENDS = frozenset(".!?;:")
_LONGEST_QUESTION = 80


class Stance(NamedTuple):
    """What a text says of whether an event happens."""

    negated: bool
    modality: Modality


def verb_stance(tree: Tree, verb: Word) -> Stance:
    """Return whether a verb is negated, and whether it is asked about, supposed or stated."""
    return Stance(is_negated(tree, verb), modality_of(tree, verb))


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
    if verb.dep in ("xcomp", "acomp") or _is_small_clause(verb):
        denied = head.lemma in (
            DENIES_INFINITIVE if is_infinitive(verb) else DENIES_GERUND if verb.tag == "VBG" else ()
        )
        inherited = head.lemma not in NEGATION_STOPS and is_negated(tree, head, depth + 1)
        return own != (denied != inherited)
    return own


def _is_small_clause(verb: Word) -> bool:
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


def modality_of(tree: Tree, verb: Word) -> Modality:
    """Return whether the verb is asked about, supposed or stated."""
    if _is_asked(tree, verb):
        return "question"
    return "hypothetical" if _is_hypothetical(verb, 0) else "actual"


def _is_asked(tree: Tree, verb: Word) -> bool:
    # Relative and adverbial clauses are taken for granted by the question around them.
    if verb.dep in ("relcl", "acl") or (verb.dep == "advcl" and verb.child("mark")):
        return False
    for word in tree.words[verb.i + 1 : verb.i + _LONGEST_QUESTION]:
        if word.quote != verb.quote or word.paragraph != verb.paragraph:
            break
        if word.text[0] in _CLAUSE_ENDS:
            return "?" in word.text
    return False


def _is_hypothetical(verb: Word, depth: int) -> bool:
    for child in verb.children:
        if (child.tag == "MD" and child.dep == "aux") or (child.lower in CONDITIONS and child.dep == "mark"):
            return True
    if depth == DEEPEST:
        return False
    head = verb.head
    if verb.dep == "conj" and not own_subject(verb):
        return _is_hypothetical(head, depth + 1) and (not is_finite(verb) or head.has("mark", CONDITIONS))
    if verb.dep == "conj" and head.has("mark", CONDITIONS):
        return True
    if is_infinitive(verb):
        implied = verb.dep in ("xcomp", "ccomp", "relcl") and (
            head.lemma in IMPLIES_INFINITIVE or head.lower in IMPLIES_INFINITIVE
        )
        return not implied or head.lower in ("going", "gon") or _is_hypothetical(head, depth + 1)
    if verb.dep in ("xcomp", "ccomp") and head.lemma in IMAGINES and verb.i > head.i:
        return True
    if verb.dep in ("xcomp", "acomp") or _is_small_clause(verb):
        return _is_hypothetical(head, depth + 1)
    if verb.dep == "pcomp":
        return head.head.lemma in IMAGINES or (head.head.pos == "VERB" and _is_hypothetical(head.head, depth + 1))
    subject, auxiliary = own_subject(verb), verb.child("aux", "auxpass")
    if subject is None:
        return verb.tag == "VB" and verb.dep in ("ROOT", "ccomp")  # an order
    # "Had she known, ..."
    return (
        verb.dep == "advcl" and auxiliary is not None and auxiliary.i < subject.i and auxiliary.lower in ("had", "were")
    )
