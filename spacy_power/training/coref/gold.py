"""Read LitBank, GUM and GAP as raw text with gold clusters at character offsets."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from spacy_power.training.metrics.conllu import gold_mentions, read_conllu

Offsets = tuple[int, int]

GUM_DOCUMENTS = Path(__file__).with_name("gum_documents.txt")
_LITBANK_KINDS = {"PER": "person", "ORG": "organization"}
_NO_SPACE_BEFORE = re.compile(r"[,.;:!?)\]”’]+|n['’]t|['’](?:s|d|ll|m|re|ve)", re.IGNORECASE)


@dataclass
class Gold:
    """An annotated text.

    Attributes:
        name: Its corpus and its name there.
        text: Untokenized, so that the parser makes its own mistakes.
        clusters: The kind ("person", "organization" or "thing") and the mentions of each, by any id.
        partial: Whether only some of its people are marked.
        quotes: The cluster id of each quotation's speaker.
    """

    name: str
    text: str
    clusters: dict[str, tuple[str, list[Offsets]]]
    partial: bool = False
    quotes: dict[Offsets, str] = field(default_factory=dict)


def read_litbank(folder: Path, split: str, *, restated: bool = False) -> Iterator[Gold]:
    """Read "train", "dev" or "test" of split 0. With `restated`, appositions and predicates join their entity."""
    for name in (folder / "split0" / f"{split}.ids").read_text(encoding="utf-8").split():
        stem = name.removesuffix(".tsv")
        lines = (folder / "coref" / f"{stem}.txt").read_text(encoding="utf-8").splitlines()
        text, places = detokenize([line.split(" ") for line in lines])
        rows = _annotations(folder / "coref" / f"{stem}.ann") + _annotations(folder / "quotations" / f"{stem}.ann")
        spans = {
            row[1]: (places[int(row[2]), int(row[3])][0], places[int(row[4]), int(row[5])][1])
            for row in rows
            if row[0] in ("MENTION", "QUOTE")
        }
        ids = {row[1]: row[2] for row in rows if row[0] == "COREF"}
        for _, noun, bearer in (row for row in rows if restated and row[0] in ("COP", "APPOS")):
            old, new = ids.get(noun, noun), ids.get(bearer, bearer)
            ids = {mention: new if entity == old else entity for mention, entity in (ids | {noun: old}).items()}
        clusters: dict[str, tuple[str, list[Offsets]]] = {}
        for row in (row for row in rows if row[0] == "MENTION"):
            cluster = clusters.setdefault(ids.get(row[1], row[1]), (_LITBANK_KINDS.get(row[7], "thing"), []))
            cluster[1].append(spans[row[1]])
        quotes = {spans[row[1]]: row[2] for row in rows if row[0] == "ATTRIB"}
        yield Gold(f"litbank/{stem}", text, clusters, quotes=quotes)


def read_gum(path: Path) -> Iterator[Gold]:
    """Read one of GUM's CoNLL-U files."""
    for document in read_conllu(path):
        clusters: dict[str, tuple[str, list[Offsets]]] = {}
        for words in document.sentences:
            for first, last, entity, kind in gold_mentions(words):
                cluster = clusters.setdefault(entity, (kind if kind in ("person", "organization") else "thing", []))
                cluster[1].append((words[first].offset, words[last].offset + len(words[last].columns[1])))
        yield Gold(f"gum/{path.stem}", document.text, clusters)


def read_gap(path: Path) -> Iterator[Gold]:
    """Read a GAP file. The clusters are "pronoun", "A" and "B"; the first also holds the name that it refers to."""
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            mentions = defaultdict(list)
            for column in ("Pronoun", "A", "B"):
                start = int(row[f"{column}-offset"])
                linked = column == "Pronoun" or row[f"{column}-coref"].upper() == "TRUE"
                mentions["pronoun" if linked else column].append((start, start + len(row[column])))
            clusters = {key: ("person", spans) for key, spans in mentions.items()}
            yield Gold(f"gap/{row['ID']}", row["Text"], clusters, partial=True)


def _annotations(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines() if line]


def detokenize(sentences: list[list[str]]) -> tuple[str, dict[tuple[int, int], Offsets]]:
    """Rebuild running text. LitBank has lost its paragraphs, so one starts wherever a sentence opens a quotation
    right after another closed."""
    text = ""
    places = {}
    inside = {'"': False, "'": False}
    glued = True
    for number, tokens in enumerate(sentences):
        for position, token in enumerate(tokens):
            opens = token in ("“", "‘", "(", "[")
            closes = bool(_NO_SPACE_BEFORE.fullmatch(token))
            if token in inside:
                possessive = token == "'" and text.endswith("s") and position > 0
                opens = not possessive and ((position == 0 and len(tokens) > 1) or not inside[token])
                closes = not opens
                inside[token] = inside[token] if possessive else opens
            if text and position == 0 and opens and token not in "([" and text[-1] in "\"”’'":
                text += "\n\n"
            elif not glued and not closes:
                text += " "
            places[number, position] = len(text), len(text) + len(token)
            text += token
            glued = opens
    return text, places
