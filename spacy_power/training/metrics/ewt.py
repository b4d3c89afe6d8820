"""Read the English Web Treebank with PropBank's roles and people's ratings of whether its events happened."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from spacy_power.training.metrics.conllu import GoldWord

# Columns of PropBank's files. The arguments of each predicate follow, a column for each.
_TAG, _SENSE, _FIRST_PREDICATE = 4, 7, 8


@dataclass
class Proposition:
    """A predicate of PropBank.

    Attributes:
        position: Its place among the sentence's words.
        tag: Its part of speech, as a Penn tag.
        sense: Such as "arrest.01". A light verb's ends in ".LV".
        arguments: The label and the places of the words of each argument.
    """

    position: int
    tag: str
    sense: str
    arguments: list[tuple[str, range]]


@dataclass
class GoldSentence:
    """A sentence, whose words' offsets are -1 where the treebank has corrected the text.

    Attributes:
        propositions: None if PropBank left the document out.
        ratings: For the place of a word, whether each rater said that its event happened.
    """

    text: str
    words: list[GoldWord]
    propositions: list[Proposition] | None
    ratings: dict[int, list[bool]] = field(default_factory=lambda: defaultdict(list))


def read_ewt(folder: Path, split: str) -> list[GoldSentence]:
    """Return the sentences of "train" or "dev"."""
    names = (folder / f"files.{split}").read_text(encoding="utf-8").split()
    sentences = [sentence for name in names for sentence in _read_document(folder, name)]
    with (folder / "it-happened.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            if row["Split"] == split and row["Keep"] == "True" and row["Happened"] in ("true", "false"):
                sentence = sentences[int(row["Sentence.ID"].split()[1]) - 1]
                sentence.ratings[int(row["Pred.Token"]) - 1].append(row["Happened"] == "true")
    return sentences


def _blocks(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").strip().split("\n\n")


def _read_document(folder: Path, name: str) -> Iterator[GoldSentence]:
    skeleton = folder / "propbank" / Path(name).with_suffix(".gold_skel").name
    annotations = _blocks(skeleton) if skeleton.exists() else None
    for number, block in enumerate(_blocks(folder / "sources" / name)):
        rows = [line.split("\t") for line in block.splitlines() if re.match(r"\d+\t", line)]
        stated = re.search(r"^# sentence-text: (.*)", block, re.MULTILINE)
        text = stated[1] if stated else " ".join(row[1] for row in rows)
        words, cursor = [], 0
        for row in rows:
            start = text.find(row[1], cursor)
            words.append(GoldWord(start, row))
            cursor = start + len(row[1]) if start >= 0 else cursor
        yield GoldSentence(text, words, list(_propositions(annotations[number])) if annotations else None)


def _propositions(block: str) -> Iterator[Proposition]:
    rows = [line.split() for line in block.strip().splitlines()]
    positions = [i for i, row in enumerate(rows) if row[_SENSE] != "-"]
    for column, position in enumerate(positions, start=_FIRST_PREDICATE):
        arguments, label, first = [], "", 0
        for i, row in enumerate(rows):
            if opened := re.match(r"\(([^*]+)", row[column]):
                label, first = opened[1], i
            if row[column].endswith(")"):
                arguments.append((label, range(first, i + 1)))
        yield Proposition(position, rows[position][_TAG], rows[position][_SENSE], arguments)
