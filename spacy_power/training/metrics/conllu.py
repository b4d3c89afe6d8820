"""Read CoNLL-U files as raw text, with each gold word placed in it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class GoldWord:
    """A row of the file, and the offset of its word in the document's text."""

    offset: int
    columns: list[str]

    @property
    def end(self) -> int:
        return self.offset + len(self.columns[1])

    @property
    def lemma(self) -> str:
        return self.columns[2].lower()

    @property
    def relation(self) -> str:
        return self.columns[7]

    @property
    def upos(self) -> str:
        return self.columns[3]

    @property
    def head(self) -> int:
        return int(self.columns[6])


Sentence = dict[int, GoldWord]


@dataclass
class GoldDoc:
    """A document's text and its sentences."""

    text: str = ""
    sentences: list[Sentence] = field(default_factory=list)


def read_conllu(path: Path) -> Iterator[GoldDoc]:
    """Rebuild each document's raw text and place every word in it."""
    doc = GoldDoc()
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        lines = block.splitlines()
        if any(line.startswith("# newdoc") for line in lines) and doc.text:
            yield doc
            doc = GoldDoc()
        rows = [line.split("\t") for line in lines if not line.startswith("#")]
        rows = [row for row in rows if row[0].isdigit()]
        stated = (line[9:] for line in lines if line.startswith("# text = "))
        text = next(stated, " ".join(row[1] for row in rows))
        if doc.text:
            doc.text += "\n\n" if any(line.startswith("# newpar") for line in lines) else " "
        words, cursor = {}, 0
        for row in rows:
            found = text.find(row[1], cursor)
            start = found if found >= 0 else cursor
            words[int(row[0])] = GoldWord(len(doc.text) + start, row)
            cursor = start + len(row[1]) if found >= 0 else cursor
        doc.sentences.append(words)
        doc.text += text
    yield doc


def gold_mentions(words: Sentence) -> Iterator[tuple[int, int, str, str]]:
    """Yield the first word, last word, entity id and entity type of each of GUM's mentions."""
    opened: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for index, word in words.items():
        marks = re.search(r"(?:^|\|)Entity=([^|]*)", word.columns[9])
        for opens, entity, rest, closes in re.findall(r"(\(?)(\d+)([^()]*)(\)?)", marks[1] if marks else ""):
            if opens:
                opened[entity].append((index, rest.split("-")[1]))
            if closes and opened[entity]:
                start, kind = opened[entity].pop()
                yield start, index, entity, kind
