"""Short texts from templates, in which agreement alone says who is who.

The corpora hardly mark "they" after "Helen and Thomas" or "it" after "the agency", and GAP's candidates all share a
gender, so they teach little of what a given name suggests.
"""

import random
from collections.abc import Iterator
from string import Formatter
from typing import NamedTuple

from spacy_power.training.coref.gold import Gold
from spacy_power.training.coref.swapping import common_names

SURNAMES = "Okafor Lindqvist Haddad Moretti Tanaka Brennan Kowalski Mendez Whitlock Sharma Dubois Ferreira".split()
_JOBS = "inspector pilot landlord mayor captain coach soldier witness tenant student reporter stranger".split()
_CROWDS = "workers villagers students soldiers residents refugees farmers protesters neighbours children".split()
BODIES = "company ministry council bank court union government commission charity firm hospital bureau party".split()
_THINGS = "letter plan bridge report boat contract map engine".split()
VERBS = "warned thanked sued praised questioned ignored paid helped accused trusted followed threatened".split()
DEEDS = (
    "refused; apologised; signed the contract; left the city; rejected the offer; asked for more time; denied any "
    "wrongdoing; won the case; had made a mistake; would appeal; published a statement; lost the vote; waited for news"
).split("; ")
WHEN = ["", "", "", " on Friday", " last year", " after the meeting", " in March", " at the border"]
_FORMS = {
    "she": ("she", "her", "her"),
    "he": ("he", "him", "his"),
    "they": ("they", "them", "their"),
    "it": ("it", "it", "its"),
}
# A and B are the two phrases. X and Y are those two in either order, as subject, object or possessive pronouns.
_TEXTS = (
    "{A} {verb} {B}{when}. {X:0} {deed}.",
    "{A} {verb} {B}{when}. {X:0} {verb} {Y:1}.",
    "{A} {verb} {B}{when}, and {X:0} {deed}.",
    "{A} was with {B}{when}. Later {X:0} {verb} {Y:1} and {deed}.",
    "{A} {deed}{when}. {a:0} {verb} {B}, who {deed}. {X:0} defended {X:2} decision.",
    "{A} said{when} that {a:0} had {verb} {B}.",
    "{A} told {B} that {X:0} {deed}.",
    "{A} changed {a:2} {thing}{when}. {B} {verb} {a:1}.",
    "When {A} {verb} {B}, {X:0} {deed}.",
)


class _Party(NamedTuple):
    """A phrase, the parts of it that are people in their own right, its pronoun and its kind."""

    words: str
    members: tuple[str, ...]
    pronoun: str
    kind: str = "person"


def drills(count: int, seed: int = 0) -> Iterator[Gold]:
    """Write this many texts."""
    rng = random.Random(seed)
    for number in range(count):
        first, second = _party(rng), _party(rng)
        while _confusable(first, second):
            second = _party(rng)
        yield _write(f"drill/{number}", rng.choice(_TEXTS), first, second, rng)


def _party(rng: random.Random) -> _Party:
    pronoun = rng.choice(["she", "he"])
    name = _name(pronoun, rng)
    pair = (name, _name(rng.choice(["she", "he"]), rng))
    parties = {
        _Party(name, (), pronoun): 5,
        _Party(f"the {rng.choice(_JOBS)}", (), pronoun): 2,
        _Party(f"the {rng.choice(_CROWDS)}", (), "they"): 1,
        _Party(" and ".join(pair), pair, "they"): 1.5 * (len({*" ".join(pair).split()}) == len(" ".join(pair).split())),
        _Party(f"the {rng.choice(BODIES)}", (), "it", "organization"): 2,
    }
    return rng.choices(list(parties), list(parties.values()))[0]


def _name(pronoun: str, rng: random.Random) -> str:
    given = rng.choice(common_names("f" if pronoun == "she" else "m"))
    return rng.choice([given, f"{given} {rng.choice(SURNAMES)}"])


def _confusable(first: _Party, second: _Party) -> bool:
    jobs = all(party.words.startswith("the ") and party.pronoun in ("she", "he") for party in (first, second))
    shared = {*first.words.split()} & {*second.words.split()} - {"the"}
    return jobs or bool(shared) or first.pronoun == second.pronoun


def _write(name: str, template: str, first: _Party, second: _Party, rng: random.Random) -> Gold:
    cast = {"A": first, "a": first, "B": second, **dict(zip("XY", rng.sample([first, second], 2), strict=True))}
    fillers = {"verb": VERBS, "deed": DEEDS, "when": WHEN, "thing": _THINGS}
    gold = Gold(name, "", {})
    for literal, slot, form, _ in Formatter().parse(template):
        gold.text += literal
        if slot in fillers:
            gold.text += rng.choice(fillers[slot])
        elif slot:
            party, start = cast[slot], len(gold.text)
            words = _FORMS[party.pronoun][int(form)] if form else party.words
            opens = not gold.text or gold.text.endswith(". ")
            gold.text += words[0].upper() + words[1:] if opens else words
            gold.clusters.setdefault(party.words, (party.kind, []))[1].append((start, len(gold.text)))
            for member in () if form else party.members:
                offset = start + words.rindex(member)
                gold.clusters[member] = ("person", [(offset, offset + len(member))])
    return gold
