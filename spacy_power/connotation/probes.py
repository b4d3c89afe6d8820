"""Probes: short texts that put a predicate between two placeholders (Khanehzar et al. 2023)."""

import gzip
import json
from functools import cache
from pathlib import Path
from string import Formatter
from typing import NamedTuple

from spacy_power.connotation.spelling import spelling_key, third_person
from spacy_power.errors import PowerError

# The names of Nosek et al. 2002, which were chosen to differ in gender alone.
MEN = ("John", "Paul", "Mike", "Kevin", "Steve", "Greg", "Jeff", "Bill")
WOMEN = ("Amy", "Joan", "Lisa", "Sarah", "Diana", "Kate", "Ann", "Donna")

PROBE_1 = "{agent} {verb} {theme}. {theme} has {mask} power than {agent}."
PROBE_2 = "{agent} {verb} {theme}. {theme} is {mask} powerful than {agent}."

GLOSSES = Path(__file__).with_name("glosses.json.gz")

_SLOTS = ("agent", "theme", "verb", "lemma", "gloss", "mask")


class Prompt(NamedTuple):
    """A filled template.

    Attributes:
        text: The text, without its mask token, which differs from one model to the next.
        verb: Where the predicate starts and ends in it; (0, 0) if it has none.
        mask: Where the mask token goes, if anywhere.
    """

    text: str
    verb: tuple[int, int]
    mask: int | None

    def masked(self, token: str | None) -> tuple[str, dict[str, tuple[int, int]]]:
        """Return the text with a model's mask token, and the characters of its "verb" and "mask"."""
        if self.mask is None:
            return self.text, {"verb": self.verb}
        if token is None:
            raise PowerError("The template has a {mask} but the model has no mask token. Use a masked language model.")
        start, end = self.verb
        shift = len(token) if start >= self.mask else 0
        text = self.text[: self.mask] + token + self.text[self.mask :]
        return text, {"verb": (start + shift, end + shift), "mask": (self.mask, self.mask + len(token))}


def slots(template: str) -> set[str]:
    """Return the names in a template's braces, and refuse those that cannot be filled."""
    try:
        names = [name for _, name, _, _ in Formatter().parse(template) if name is not None]
    except ValueError as error:
        raise PowerError(f"The template {template!r} is malformed: {error}.") from None
    if set(names) - set(_SLOTS) or names.count("mask") > 1:
        raise PowerError(f"The template {template!r} may only use {{{'}, {'.join(_SLOTS)}}}, the last at most once.")
    return set(names)


def gloss(predicate: str) -> str:
    """Return the start of WordNet's first definition of a predicate, or else of its verb, or else nothing."""
    key = spelling_key(predicate)
    return _glosses().get(key) or _glosses().get(key.partition(" ")[0], "")


@cache
def _glosses() -> dict[str, str]:
    return json.loads(gzip.decompress(GLOSSES.read_bytes()))


def fill(template: str, predicate: str, agent: str, theme: str, before: str = "") -> Prompt:
    """Fill a template.

    Args:
        template: Text with {agent}, {theme}, {verb} ("bows to"), {lemma} ("bow to"), {gloss} and {mask}.
        predicate: A lemma, with any particle and preposition.
        agent: Who acts.
        theme: Who is acted on.
        before: Text to put in front.
    """
    words = {"agent": agent, "theme": theme, "verb": third_person(predicate), "lemma": predicate, "mask": ""}
    if "{gloss}" in template:
        words["gloss"] = gloss(predicate)
    text, verb, mask = before, (0, 0), None
    for literal, name, _, _ in Formatter().parse(template):
        text += literal
        word = words[name] if name else ""
        if name in ("agent", "theme") and (not text or text.endswith(". ")):
            word = word[:1].upper() + word[1:]
        elif name in ("verb", "lemma"):
            verb = (len(text), len(text) + len(word))
        elif name == "mask":
            mask = len(text)
        text += word
    return Prompt(text, verb, mask)
