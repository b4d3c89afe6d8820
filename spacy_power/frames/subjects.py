"""The subject of each verb, also where it is shared or understood, and the verb's voice."""

from __future__ import annotations

from spacy_power.frames.phrases import NOMINAL
from spacy_power.frames.proper_names import is_name
from spacy_power.frames.tree import Tree, Word
from spacy_power.frames.words import (
    INTRANSITIVE,
    OBJECT_CONTROL,
    OBJECT_GERUND,
    REFLEXIVES,
    RELATIVE_PRONOUNS,
    SPEECH_VERBS,
    SUBJECT_CONTROL,
    words,
)

# Bounds every walk up the tree, so that a list of a thousand verbs costs no more a word than prose.
DEEPEST = 12
_VERBAL = ("VERB", "AUX")
_COMPOUNDING_VERBS = words(
    "administer appoint approve back control dominate employ finance fund govern hold lead occupy operate own rule run "
    "sanction sponsor support train"
)
_OWNER_AFTER = {
    "of": words("ability attempt decision desire duty effort failure intention power refusal right"),
    "on": words("call obligation pressure"),
}
# What follows these phrases is done by the subject of the main verb: "in order to", "with the aim of".
_BORROWS_SUBJECT = {
    "in": words("attempt bid charge danger effort habit hope order position"),
    "with": words("aim hope intent intention view"),
    "for": words("purpose sake"),
}


def is_infinitive(verb: Word) -> bool:
    """Whether the verb has "to"."""
    return any(child.tag == "TO" for child in verb.children)


def is_finite(verb: Word) -> bool:
    """Whether the verb or one of its auxiliaries has a tense."""
    first = verb.child("aux", "auxpass") or verb
    return first.tag in ("VBD", "VBZ", "VBP", "MD")


def is_passive(verb: Word, depth: int = 0) -> bool:
    """Whether the verb is passive, with or without an auxiliary."""
    if verb.tag not in ("VBN", "VBD", "JJ") or verb.lemma in INTRANSITIVE - {"stop", "try", "turn", "think", "run"}:
        return False
    # In "he's had a bad day" and "she's always said so" the parser reads "has" as "is".
    if verb.has("auxpass", ("'s", "’s")) and not verb.child("agent") and _is_perfect(verb):
        return False
    if verb.child("auxpass", "agent", "nsubjpass") or is_compound_participle(verb):
        return True
    if verb.tag != "VBN" or verb.child("aux"):
        return False
    if verb.dep == "conj" and not verb.child("nsubj"):
        return depth < DEEPEST and is_passive(verb.head, depth + 1) and not verb.child("dobj", "ccomp")
    return verb.dep in ("acl", "advcl", "acomp", "oprd", "xcomp", "ccomp", "relcl") and not verb.child("dobj", "ccomp")


def is_compound_participle(word: Word) -> bool:
    """Whether a word is the participle in "US-backed rebels" or "a state-run paper"."""
    return word.dep == "amod" and word.lemma in _COMPOUNDING_VERBS and word.child("npadvmod") is not None


def _is_perfect(verb: Word) -> bool:
    if verb.has("auxpass", ("been", "being", "getting")):
        return False
    return verb.lemma in ("have", "get", "decide") or verb.child("dobj", "ccomp") is not None


def inverted_speaker(tree: Tree, verb: Word) -> Word | None:
    """Return the speaker in a tag such as '"Go," said David', which parsers often take for an object."""
    if verb.lemma not in SPEECH_VERBS or verb.quote >= 0 or not 0 < verb.i < len(tree.words) - 1:
        return None
    if tree.words[verb.i - 1].quote < 0:
        return None
    # The speaker is the head of the phrase that starts right after the verb.
    word = tree.words[verb.i + 1]
    for _ in range(DEEPEST):
        if word.dep not in ("det", "amod", "compound", "poss", "nmod") or word.head.i < word.i:
            break
        word = word.head
    return word if word.quote < 0 and (word.pos in NOMINAL or is_name(word)) else None


def antecedent(word: Word) -> Word:
    """Return the noun that a relative pronoun stands for, or the word itself."""
    if word.lower not in RELATIVE_PRONOUNS:
        return word
    verb = word.head
    for _ in range(DEEPEST):
        if verb.dep == "relcl":
            return verb.head if verb.head.i < word.i and (word.lower != "that" or word.i < verb.i) else word
        if verb.dep == "ccomp" and word.lower != "that" and (focus := _focus(verb)):
            return focus
        if verb.dep not in ("xcomp", "conj", "prep", "agent", "ccomp", "dative", "acomp", "pobj", "nsubj"):
            break
        verb = verb.head
    return word


def _focus(verb: Word) -> Word | None:
    """Return "Helen" in "it was Helen who left"."""
    copula = verb.head
    focus = copula.child("attr") if copula.lemma == "be" and copula.has("nsubj", ("it",)) else None
    return focus if focus and focus.i < verb.i else None


def own_subject(verb: Word) -> Word | None:
    """Return the subject that the parse gives the verb: the nearest, if it gives several."""
    subjects = [child for child in verb.children if child.dep in ("nsubj", "nsubjpass")]
    before = [subject for subject in subjects if subject.i < verb.i]
    if before:
        # Neither "itself" in "the law itself" nor a stray hyphen is the subject.
        return next((s for s in reversed(before) if s.lower not in REFLEXIVES and s.text[0].isalnum()), before[-1])
    return subjects[0] if subjects else None


def _stray_subject(tree: Tree, verb: Word) -> Word | None:
    """Return a noun right before a tensed verb that the parse left without a subject."""
    opener = verb.child("aux", "auxpass") or verb
    position = min(opener.i, verb.i) - 1
    if position > 0 and tree.words[position].pos == "ADV":
        position -= 1
    if position < 0 or not is_finite(verb) or verb.child("csubj", "expl"):
        return None
    word = tree.words[position]
    if word.quote != verb.quote or word.paragraph != verb.paragraph:
        return None
    return (
        word if word.lower in ("i", "we", "he", "she", "they") or (word.pos in NOMINAL and word.head is verb) else None
    )


def subject_of(tree: Tree, verb: Word, depth: int = 0) -> Word | None:
    """Return the head of the verb's grammatical subject."""
    if is_compound_participle(verb):
        return verb.head
    if subject := inverted_speaker(tree, verb) or own_subject(verb) or _stray_subject(tree, verb):
        return antecedent(subject)
    if depth == DEEPEST or verb.child("csubj", "csubjpass", "expl"):
        return None
    head = _resumed_verb(tree, verb) or verb.head
    if verb.dep in ("conj", "acomp") or (verb.dep in ("dep", "ccomp") and verb.i > head.i and _continues(verb)):
        return subject_of(tree, head, depth + 1) if head.pos in (*_VERBAL, "ADJ") else None
    if verb.dep in ("xcomp", "advcl", "oprd"):
        return _controller(tree, verb, depth + 1)
    if verb.dep == "pcomp":
        return _gerund_subject(tree, head, depth + 1)
    if verb.dep in ("acl", "relcl"):
        return _owner(tree, head, depth + 1) if is_infinitive(verb) and not is_passive(verb) else head
    return None


def _resumed_verb(tree: Tree, verb: Word) -> Word | None:
    """Return the main verb that ", and" goes back to: "she was the first to say that the firm had debts, and left".

    The parser joins such a verb to the nearest one, though that only describes a thing.
    """
    nearest = verb.head
    if verb.dep != "conj" or nearest.dep != "ccomp" or nearest.lemma not in ("be", "have") or verb.child("aux"):
        return None
    conjunction, subject = nearest.child("cc"), own_subject(nearest)
    if conjunction is None or tree.lower_at(conjunction.i - 1) != "," or subject is None or subject.pos != "NOUN":
        return None
    main = nearest.head
    for _ in range(DEEPEST):
        if main.pos in _VERBAL and is_finite(main):
            break
        main = main.head
    return main if main.i < nearest.i and main.tag == verb.tag and main.quote == verb.quote else None


def _continues(verb: Word) -> bool:
    """Whether a loosely attached verb goes on from its head: "She rose, crossed the room"."""
    return verb.tag == verb.head.tag != "VB" or verb.head.lemma == "help"


def object_of(tree: Tree, verb: Word, depth: int) -> Word | None:
    """Return the noun that the verb acts on, in either voice."""
    if is_passive(verb):
        return subject_of(tree, verb, depth)
    found = verb.child("dobj", "dative")
    return antecedent(found) if found else None


def _controller(tree: Tree, verb: Word, depth: int) -> Word | None:
    head = verb.head
    infinitive = is_infinitive(verb)
    if head.pos not in (*_VERBAL, "ADJ"):
        return None
    if head.lemma in OBJECT_CONTROL and (infinitive or verb.dep != "advcl") and (found := object_of(tree, head, depth)):
        return found
    if infinitive and head.lemma in ("call", "appeal", "plead", "prevail", "rely", "count"):
        for child in head.children:
            if child.lower in ("on", "upon", "to", "with") and (found := child.child("pobj")):
                return found
    found = head.child("dobj")
    if verb.dep != "advcl" and found and found.i < verb.i and head.lemma not in SUBJECT_CONTROL:
        return (
            antecedent(found)
            if not infinitive or head.lemma in ("want", "expect", "get", "need", "wish")
            else subject_of(tree, head, depth)
        )
    if verb.dep == "advcl" and infinitive and is_passive(head):
        # The purpose of a passive is its agent's: "he was jailed to silence critics".
        agent = head.child("agent")
        return agent.child("pobj") if agent else None
    subject = subject_of(tree, head, depth)
    # "It is hard to say" leaves open who says.
    return None if (subject and subject.lower == "it" and head.lemma in ("be", "take")) or _is_tough(head) else subject


def _is_tough(adjective: Word) -> bool:
    """Whether the subject is no agent of the infinitive after this adjective: "she is hard to please"."""
    return adjective.lower in ("hard", "easy", "difficult", "impossible", "possible", "important", "necessary")


def _gerund_subject(tree: Tree, preposition: Word, depth: int) -> Word | None:
    head = preposition.head
    if head.pos == "ADP":
        head = head.head
    if head.pos == "NOUN":
        return _owner(tree, head, depth)
    acts_on_object = head.lemma in OBJECT_GERUND and preposition.lower in ("of", "for", "from", "with", "into")
    if acts_on_object and (found := object_of(tree, head, depth)):
        return found
    if preposition.lower == "by" and is_passive(head):
        return None
    return subject_of(tree, head, depth) if head.pos in (*_VERBAL, "ADJ") else None


def _owner(tree: Tree, noun: Word, depth: int) -> Word | None:
    """Return who holds a noun that takes a verb: "her decision to leave", "she has the right to vote"."""
    if owner := noun.child("poss"):
        return owner
    for child in noun.children:
        # "An attempt by the inventor to cross", "pressure on him to resign".
        names_owner = child.lower == "by" or noun.lemma in _OWNER_AFTER.get(child.lower, ())
        if names_owner and child.dep == "prep" and (owner := child.child("pobj")):
            return owner
    if noun.dep == "pobj" and noun.lemma in _BORROWS_SUBJECT.get(noun.head.lower, ()):
        verb = noun.head.head
        return subject_of(tree, verb, depth) if verb.pos in _VERBAL and not is_passive(verb) else None
    if noun.dep == "dobj" and noun.head.lemma in ("give", "offer", "grant", "allow"):
        return noun.head.child("dative")
    if noun.dep == "dobj" or (noun.dep == "attr" and noun.lower in ("first", "last", "one", "person", "woman", "man")):
        return subject_of(tree, noun.head, depth)
    return None
