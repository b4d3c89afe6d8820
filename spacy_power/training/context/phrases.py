"""Short made-up sentences that carry the labels of single words and phrases."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from lemminflect import getInflection

from spacy_power.training.context.rated import LABEL_SCALE, Rated, Rating

Scores = tuple[float | None, float | None]

_SECTION = re.compile(r"^\[([a-z ]+) ([-\d. ]+)\]\n([^\[]+)", re.MULTILINE)
_NOT_TO_NEGATE = re.compile(r"\b(?:no|nothing|nowhere|must|to)\b")
# What has not happened shows nothing, whatever the deed.
_UNREAL = ("They dreamed that they would {}.", "Would they ever {}?", "Perhaps they might {} some day.")


def sentence(text: str, they: Scores, maria: Scores | None = None) -> Rated:
    """Rate the last "they" or "their" of a sentence, and its "Maria", in whatever events they have."""
    *_, last = re.finditer(r"(?i)\bthe(?:y|ir)\b", text)
    other = [Rating(None, start := text.index("Maria"), start + 1, *maria)] if maria else []
    return text, [Rating(None, *last.span(), *they), *other]


def inflect(phrase: str, tag: str) -> str:
    """Put a phrase's first word into the form of a Penn tag."""
    verb, space, rest = phrase.partition(" ")
    forms = getInflection(verb, tag) if verb != "must" else ()
    return (forms[0] if forms else verb) + space + rest


def read_phrases(path: Path) -> Iterator[Rated]:
    """Yield a few sentences for each phrase of a file such as assets/in_context/phrases.txt."""
    for kind, labels, listed in _SECTION.findall(path.read_text(encoding="utf-8")):
        power, agency, *others = (float(label) / LABEL_SCALE for label in labels.split())
        for phrase in re.split(r",\s+", listed.strip()):
            first, *more = _sentences(kind, phrase, (power, agency), (others[0], others[1]) if others else None)
            yield from (first, *random.Random(phrase).sample(more, min(len(more), 2)))


def _sentences(kind: str, phrase: str, own: tuple[float, float], other: Scores | None) -> Iterator[Rated]:
    # Not to act is passive and not to fail is steady, but neither is as marked as its opposite.
    negated = min(-own[0] / 3, 0), -0.4 - own[1] / 4 if own[1] > 0 else -own[1] / 2
    if kind == "on people" and other:
        yield sentence(f"They {inflect(phrase, 'VBD')} Maria.", own, other)
        yield sentence(f"They were {inflect(phrase, 'VBN')}.", other)
        yield sentence(f"They often {phrase} Maria.", own, other)
        yield sentence(random.Random(phrase).choice(_UNREAL).format(f"{phrase} Maria"), (0, 0), (0, 0))
    elif kind == "act":
        yield sentence(f"They {inflect(phrase, 'VBD')}.", own)
        yield sentence(f"They often {phrase}.", own)
        if not _NOT_TO_NEGATE.search(phrase):
            yield sentence(f"They do not {phrase}.", negated)
            yield sentence(random.Random(phrase).choice(_UNREAL).format(phrase), (0, 0))
    elif kind == "state":
        yield sentence(f"They were {phrase}.", own)
        yield sentence(f"They feel {phrase}.", own)
        yield sentence(f"They are not {phrase}.", negated)
    else:
        yield sentence(f"Their {phrase}{' of Maria' * bool(other)} was in the news.", own, other)
