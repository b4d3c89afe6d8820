"""The forms of a predicate: its lemma, its third person, and one key for its British and American spellings."""

import re
from collections.abc import Iterable, Mapping
from typing import Generic, TypeVar

T = TypeVar("T")

_ENDINGS = ((re.compile(r"(?<=\w\w)([iy])se$"), r"\1ze"), (re.compile(r"(?<=\w\w\w)our$"), "or"))
_IRREGULAR = {
    "aestheticise": "estheticize",
    "anaesthetise": "anesthetize",
    "anaesthetize": "anesthetize",
    "appal": "appall",
    "catalogue": "catalog",
    "centre": "center",
    "distil": "distill",
    "enquire": "inquire",
    "enrol": "enroll",
    "enthral": "enthrall",
    "fulfil": "fulfill",
    "grey": "gray",
    "haemorrhage": "hemorrhage",
    "instal": "install",
    "instil": "instill",
    "licence": "license",
    "manoeuvre": "maneuver",
    "mould": "mold",
    "moult": "molt",
    "outmanoeuvre": "outmaneuver",
    "plough": "plow",
    "practise": "practice",
    "programme": "program",
    "remould": "remold",
    "smoulder": "smolder",
    "whirr": "whir",
}


def tidy(predicate: str) -> str:
    """Lower-case a predicate and put single spaces between its words."""
    return " ".join(predicate.lower().replace("_", " ").split())


def spelling_key(predicate: str) -> str:
    """Return what "apologise to" and "apologize to" have in common. It need not be a word: "advize"."""
    verb, space, rest = predicate.partition(" ")
    verb = _IRREGULAR.get(verb, verb)
    for ending, american in _ENDINGS:
        verb = ending.sub(american, verb)
    return verb + space + rest


class Spellings(Generic[T]):
    """Looks up a predicate as it is spelt or, failing that, in its other spelling."""

    def __init__(self, entries: Mapping[str, T]) -> None:
        self._entries = entries
        self._by_key = {spelling_key(predicate): entry for predicate, entry in entries.items()}

    def get(self, predicate: str) -> T | None:
        """Return the predicate's entry, if it has one."""
        return self._entries.get(predicate) or self._by_key.get(spelling_key(predicate))


def one_spelling_each(predicates: Iterable[str]) -> list[str]:
    """Sort predicates, and drop those whose American spelling is among them."""
    known = set(predicates)
    return sorted(name for name in known if (key := spelling_key(name)) == name or key not in known)


def lemma(predicate: str) -> str:
    """Turn "Bows to" into "bow to". A form that is itself a verb's lemma ("found", "lay") stays."""
    from lemminflect import getAllLemmas, getAllLemmasOOV

    verb, space, rest = tidy(predicate).partition(" ")
    # The second look-up mends a third person that lost only its "s": "arche".
    lemmas = getAllLemmas(verb, "VERB").get("VERB") or getAllLemmas(verb + "s", "VERB").get("VERB")
    if not lemmas and verb.endswith("ooes"):
        lemmas = (verb[:-2],)
    elif not lemmas and re.search(r"[^aisu]s$", verb):
        lemmas = getAllLemmasOOV(verb, "VERB").get("VERB")
    # lemminflect also respells ("fulfils" gives "fulfill"), which would merge entries that were rated apart.
    keys = {spelling_key(found) for found in lemmas or (verb,)}
    own = [form for form in (verb, verb.removesuffix("s")) if spelling_key(form) in keys]
    return (own or lemmas)[0] + space + rest


def third_person(predicate: str) -> str:
    """Turn "bow to" into "bows to"."""
    from lemminflect import getAllInflections

    verb, space, rest = predicate.partition(" ")
    if listed := getAllInflections(verb, "VERB").get("VBZ"):
        verb = verb + "s" if verb + "s" in listed and not verb.endswith("o") else listed[0]
    elif re.search(r"(s|x|z|ch|sh|(?<![aeiou])o)$", verb):
        verb += "es"
    else:
        verb = re.sub(r"(?<![aeiou])y$", "ie", verb) + "s"
    return verb + space + rest
