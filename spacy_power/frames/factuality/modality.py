"""The rules for whether a verb is asked about, supposed or stated."""

from __future__ import annotations

from collections.abc import Iterator

from spacy_power.frames.factuality.negation import is_small_clause
from spacy_power.frames.subjects import DEEPEST, is_finite, is_infinitive, own_subject
from spacy_power.frames.tree import Tree, Word
from spacy_power.frames.words import words

# The word lists are model-labelled. The infinitive after these happens if they do: "managed to".
_IMPLIES = words(
    "able appear begin bother cause cease chance come compel continue contrive dare find first force fortunate get "
    "glad go happen happy hasten help last lead live lucky make manage oblige persuade pleased proceed prompt proud "
    "prove remember seem sorry start surprised tend use venture"
)
# What follows these is a wish, a plan, an attempt or a supposition, whatever its form.
_IMAGINES = words(
    "aim attempt beg consider contemplate demand desire dream effort endeavor endeavour fear hope imagine intend "
    "plan plot pretend promise propose recommend request risk seek strive suppose threaten try urge vow want wish"
)
# What follows these is only someone's word.
_ALLEGES = words("accusation accuse allegation allege deny purport rumor rumour suspect suspicion")
_ALLEGES_INFINITIVE = words("believe claim report repute say think")
_ALLEGING_ADVERBS = words("allegedly purportedly reputedly supposedly")
# "Nearly killed him" did not.
_FALLING_SHORT = words("almost nearly")
_CONDITIONS = words("if unless whether lest provided")
_TIME_MARKS = words("after before once till until when whenever")
# "Could hear" is "heard".
_SENSING = words("feel hear remember see smell taste tell understand")
_PRESENT = ("VB", "VBP", "VBZ")

_CLAUSE_ENDS = frozenset(".!?;:")
_LONGEST_QUESTION = 80


def is_asked(tree: Tree, verb: Word) -> bool:
    """Whether the verb's event is what a question asks about."""
    # Relative and adverbial clauses are taken for granted by the question around them.
    if verb.dep in ("relcl", "acl") or (verb.dep == "advcl" and verb.child("mark")):
        return False
    for word in tree.words[verb.i + 1 : verb.i + _LONGEST_QUESTION]:
        if word.quote != verb.quote or word.paragraph != verb.paragraph:
            break
        if word.text[0] in _CLAUSE_ENDS:
            return "?" in word.text
        # In "I have paid, so why am I here?" only the last clause asks.
        opens_clause = word.dep in ("nsubj", "nsubjpass") and word.head.dep in ("ROOT", "conj") and word.head.i > verb.i
        if (opens_clause or word.sentence != verb.sentence) and _is_declarative(verb):
            break
    return False


def _is_declarative(verb: Word) -> bool:
    clause = verb if is_finite(verb) else tensed_above(verb)
    subject = own_subject(clause)
    return subject is not None and subject.tag != "WP" and subject.i < (clause.child("aux", "auxpass") or clause).i


def tensed_above(verb: Word) -> Word:
    """Return the nearest verb above that has a tense, or else the root."""
    for _ in range(DEEPEST):
        verb = verb.head
        if verb.head is verb or (verb.pos in ("VERB", "AUX") and is_finite(verb)):
            break
    return verb


def settled_reality(verb: Word, negated: bool) -> bool | None:
    """Return whether a verb is stated as fact where its grammar leaves no doubt, and else None."""
    chain = list(_with_governors(verb))
    if any(map(is_marked_unreal, chain)):
        return False
    real = not is_hypothetical(verb)
    # The raters were asked whether an event happened, which tells nothing of the mood of one that is negated.
    if negated:
        return real
    top = chain[-1]
    narrated = tense_of(top) == "VBD" or (is_finite(top) and top.dep in ("ROOT", "conj"))
    # A bare verb joined to a tensed one is often an order: 'he said, "Come in"'.
    return True if real and narrated and (verb.tag != "VB" or verb.dep != "conj" or len(chain) > 2) else None


def _with_governors(verb: Word) -> Iterator[Word]:
    """Yield a verb and those that it has its mood from: all three in "tried to make him go"."""
    for _ in range(DEEPEST):
        yield verb
        if is_finite(verb) or verb.dep not in ("xcomp", "ccomp", "conj"):
            return
        verb = verb.head


def tense_of(verb: Word) -> str:
    """Return the tag of the verb's first auxiliary, or its own."""
    return (verb.child("aux", "auxpass") or verb).tag


def is_marked_unreal(verb: Word) -> bool:
    """Whether a word at or just above the verb says that it is foretold, supposed, alleged or only tried."""
    for child in verb.children:
        if child.dep == "aux" and child.tag == "MD" and child.lower not in ("can", "could", "would", "'d", "’d"):
            return True
        if child.dep == "aux" and child.tag == "VB" and child.lemma == "have" and tense_of(verb) == "MD":
            return True  # would have gone
        if child.dep == "mark" and child.lower in _CONDITIONS:
            return True
        if child.lower in _ALLEGING_ADVERBS or (child.lower in _FALLING_SHORT and verb.tag in ("VBD", "VBN")):
            return True
    if is_infinitive(verb) and verb.dep == "xcomp" and verb.head.lemma == "be" and _follows_directly(verb):
        return True  # he is to play the part
    if verb.lower in ("going", "gon") and (complement := verb.child("xcomp")) and is_infinitive(complement):
        return True
    governor = governor_of(verb)
    if governor is None:
        return False
    if verb.dep == "pcomp" and verb.head.lower not in ("of", "about", "on", "with", "at"):
        return False
    if governor.lemma in _ALLEGES or (governor.lemma == "charge" and verb.dep == "pcomp"):
        return True
    if is_infinitive(verb) and (governor.lemma in _ALLEGES_INFINITIVE or governor.lower in ("going", "gon")):
        return True
    # "Considered him to be" and "tried walking" tell of no plan.
    return governor.lemma in _IMAGINES and (governor.lemma, verb.tag) not in (("try", "VBG"), ("consider", "VB"))


def _follows_directly(infinitive: Word) -> bool:
    return infinitive.left == infinitive.head.i + 1


def governor_of(verb: Word) -> Word | None:
    """Return the word whose complement the verb is: "accused" in "accused of lying"."""
    head = verb.head
    if verb.dep == "pcomp":
        return head.head
    completes_noun = verb.dep == "acl" and (is_infinitive(verb) or verb.child("mark") is not None)
    return head if head.i < verb.i and (verb.dep in ("xcomp", "ccomp") or completes_noun) else None


def _is_implied(verb: Word) -> bool:
    if not is_infinitive(verb) or verb.dep not in ("xcomp", "ccomp", "relcl"):
        return False
    head = verb.head
    # The parser hangs the infinitive of "was the first to" on either word.
    governors = (head, *(child for child in head.children if child.dep in ("attr", "acomp") and child.i < verb.i))
    had_to = head.lemma == "have" and head.tag in ("VBD", "VBN") and verb.dep == "xcomp"
    return had_to or any(word.lemma in _IMPLIES or word.lower in _IMPLIES for word in governors)


def is_hypothetical(verb: Word, depth: int = 0) -> bool:
    """Whether the verb, or one that it depends on, is foretold, supposed, ordered, alleged or only tried."""
    if is_marked_unreal(verb):
        return True
    if modal := next((child for child in verb.children if child.dep == "aux" and child.tag == "MD"), None):
        return modal.lower not in ("can", "could") or verb.lemma not in _SENSING or verb.tag != "VB"
    if depth == DEEPEST:
        return False
    head = verb.head
    if verb.dep == "conj":
        if head.has("mark", _CONDITIONS):
            return True
        if not own_subject(verb):
            return not is_finite(verb) and is_hypothetical(head, depth + 1)
    if is_infinitive(verb):
        return not _is_implied(verb) or is_hypothetical(head, depth + 1)
    if verb.dep in ("xcomp", "acomp") or is_small_clause(verb):
        return is_hypothetical(head, depth + 1)
    if verb.dep == "pcomp":
        return head.head.pos == "VERB" and head.lower != "for" and is_hypothetical(head.head, depth + 1)
    subject, auxiliary = own_subject(verb), verb.child("aux", "auxpass")
    if subject is None:
        return verb.tag == "VB" and verb.dep in ("ROOT", "ccomp", "advcl")  # an order
    if verb.dep != "advcl":
        return False
    if tense_of(verb) in _PRESENT and any(child.lower in _TIME_MARKS for child in verb.children):
        return is_hypothetical(head, depth + 1)  # she will go when he comes
    # "Had she known, ..."
    return auxiliary is not None and auxiliary.i < subject.i and auxiliary.lower in ("had", "were")
