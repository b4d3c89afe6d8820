"""Examples as plain data, so that training needs no parser."""

import json
import lzma
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from spacy_power.connotation.in_context.slots import Cue

# The models keep the first two. The others are people's ratings of related things, learnt beside them.
TARGETS = ("power", "agency", "sap_power", "sap_agency", "act_potency", "bertagent_agency")
N_KEPT = 2


class Item(NamedTuple):
    """One participant in one event.

    Attributes:
        cues: What the fast model sees.
        trigger: The trigger's place among the passage's words.
        place: The participant's place.
        targets: Those of `TARGETS` that are known, from -1 to 1.
        weight: How much it counts in training.
    """

    cues: list[Cue]
    trigger: int
    place: int
    targets: dict[str, float]
    weight: float = 1.0


class Example(NamedTuple):
    """A passage, as the transformer reads it, and some of its participants."""

    words: list[str]
    items: list[Item]


def write_examples(path: Path, examples: Iterable[Example]) -> None:
    """Write compressed JSON lines."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with lzma.open(path, "wt", encoding="utf-8", preset=2) as file:
        file.writelines(json.dumps(example, separators=(",", ":")) + "\n" for example in examples)


def read_examples(path: Path) -> list[Example]:
    """Read what `write_examples` wrote."""
    with lzma.open(path, "rt", encoding="utf-8") as file:
        return [Example(words, [Item(*item) for item in items]) for words, items in map(json.loads, file)]


def items_of(examples: Iterable[Example]) -> list[Item]:
    """Return all the items, in order."""
    return [item for example in examples for item in example.items]
