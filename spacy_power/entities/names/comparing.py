"""Say whether one full name can be a way of writing another."""

from spacy_power.entities.words import NICKNAMES

Core = tuple[str, ...]


def full_form(given: str) -> str:
    """Return "elizabeth" for "lizzy", and any other name as it is."""
    return NICKNAMES.get(given, given)


def is_spelling_of(short: Core, full: Core, *, nicknames: bool) -> bool:
    """Whether the names agree from end to end, but for initials and for middle names that the short one lacks.

    It lacks all of them or none: George W. Bush is not George H. W. Bush.
    """
    if short[-1] != full[-1] or len(short) > len(full):
        return False
    if not (_is_same_word(short[0], full[0]) or (nicknames and full_form(short[0]) == full_form(full[0]))):
        return False
    middle, fuller = short[1:-1], full[1:-1]
    return not middle or (len(middle) == len(fuller) and all(map(_is_same_word, middle, fuller)))


def is_part_of(short: Core, full: Core) -> bool:
    """Whether a name is a longer one with words left out: a maiden name, or a middle name in place of the first."""
    if len(short) >= len(full) or any(len(word) == 1 for word in short):
        return False
    remaining = iter(full)
    return all(word in remaining for word in short)


def _is_same_word(a: str, b: str) -> bool:
    """Whether two parts of a name are equal, or one is the other's initial."""
    return a == b or (1 in (len(a), len(b)) and a[0] == b[0])
