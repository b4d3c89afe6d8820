"""Read passages of PDNC's novels, in which names, speech tags and quoted pronouns are marked."""

import csv
import re
from ast import literal_eval
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from spacy_power.training.coref.gold import Gold

Mark = tuple[int, int, str]  # start, end, character

_PRONOUNS = ("she", "her", "hers", "herself", "he", "him", "his", "himself")
_PASSAGE_CHARACTERS = 3000
# A speech tag is sought this many characters from its quotation.
_TAG_REACH = 60


def read_novel(folder: Path, n_passages: int) -> list[Gold]:
    """Return the passages with the most marked uses of "she" and "he", in order."""
    # Lines are unwrapped, and italics unmarked, without moving any offset.
    text = re.sub(r"(?<!\n)\n(?!\n)|_", " ", (folder / "novel_text.txt").read_text(encoding="utf-8"))
    bearers = _read_bearers(folder / "character_info.csv")
    marks = sorted({*_names(text, bearers), *_quoted(text, folder / "quotation_info.csv", bearers)})
    passages = []
    for start, end in _passages(text):
        inside = marks[bisect_left(marks, (start,)) : bisect_left(marks, (end,))]
        gold = Gold(f"pdnc/{folder.name}/{start}", text[start:end], {}, partial=True)
        for first, last, character in inside:
            gold.clusters.setdefault(character, ("person", []))[1].append((first - start, last - start))
        passages.append((sum(text[first:last].lower() in _PRONOUNS for first, last, _ in inside), start, gold))
    richest = sorted(passages, key=lambda passage: -passage[0])[:n_passages]
    return [gold for _, _, gold in sorted(richest, key=lambda passage: passage[1])]


def _passages(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for gap in re.finditer(r"\n\s*\n", text):
        if gap.start() - start >= _PASSAGE_CHARACTERS:
            yield start, gap.start()
            start = gap.end()


def _names(text: str, bearers: dict[str, str]) -> Iterator[Mark]:
    aliases = (r"\s+".join(map(re.escape, alias.split())) for alias in sorted(bearers, key=len, reverse=True))
    for found in re.finditer(rf"\b(?=[A-Z])(?i:{'|'.join(aliases)})\b", text):
        yield *found.span(), bearers[_plain(found[0])]


def _quoted(text: str, path: Path, bearers: dict[str, str]) -> Iterator[Mark]:
    """Yield the third persons whom quotations mention, and the "she" or "he" of their tags."""
    for row in _read_rows(path):
        spans, meant = literal_eval(row["mentionSpansList"]), literal_eval(row["mentionEntitiesList"])
        for part_spans, part_meant in zip(spans, meant, strict=True):
            for (start, end), who in zip(part_spans, part_meant, strict=False):
                is_addressed = text[start:end].lower() in ("you", "your", "yours", "yourself")
                if len(who) == 1 and _plain(who[0]) in bearers and not is_addressed:
                    yield start, end, bearers[_plain(who[0])]
        tag, speaker = row["referringExpression"], bearers.get(_plain(row["speaker"]))
        if speaker and (pronoun := re.match(r"(?:\w+ed |said )?\b(s?he)\b", tag, re.IGNORECASE)):
            start, end = literal_eval(row["quoteByteSpans"])[0]
            after = text.find(pronoun[0] if pronoun.start(1) else tag[: pronoun.end() + 4], end, end + _TAG_REACH)
            if after >= 0 and "\n" not in text[end:after]:
                yield after + pronoun.start(1), after + pronoun.end(1), speaker


def _read_bearers(path: Path) -> dict[str, str]:
    """Map each alias that only one character has to that character."""
    aliases = {
        row["Main Name"]: {_plain(alias) for alias in (row["Main Name"], *literal_eval(row["Aliases"]))}
        for row in _read_rows(path)
        if not row["Main Name"].startswith("_")
    }
    uses = Counter(alias for listed in aliases.values() for alias in listed)
    return {alias: name for name, listed in aliases.items() for alias in sorted(listed) if alias and uses[alias] == 1}


def _read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _plain(name: str) -> str:
    return " ".join(name.lower().split()).removeprefix("the ")
