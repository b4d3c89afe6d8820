"""The places in an event from which the fast model takes words."""

from enum import IntEnum


class Slot(IntEnum):
    """Stored models depend on this order."""

    FACTS = 0  # of the grammar: the role, the voice, negation
    OWN_ACT = 1  # the trigger, to its agent
    OTHERS_ACT = 2  # the trigger, to a theme or a target
    PHRASE = 3  # "give up"
    OBJECT = 4  # "ran a *mile*"
    DETAIL = 5  # of the object or the complement: "took *full* control of the *estate*"
    COMPLEMENT = 6  # "forced to *sign*", "felt *helpless*"
    GOVERNOR = 7  # "*forced* to sign", to the one who signs
    PREPOSITION = 8
    OBLIQUE = 9  # "went to *prison*"
    MANNER = 10  # adverbs, auxiliaries and a noun's adjectives
    BESIDE = 11  # a joined verb, or a subject that is no one


Cue = tuple[int, str]
