"""Compile from WordNet what kind of thing each noun for someone is, and whom each verb expects."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import typer

from spacy_power.entities.ranker.features.word_classes import WORD_CLASSES_FILE

Row = list[str]

# The roots of the nouns that can mean someone, as a lemma and the index of its sense.
_ROOTS = (("person", 0), ("social_group", 0), ("people", 0), ("animal", 0), ("spiritual_being", 0))
# WordNet's numbers for sentence frames, such as 9 for "Somebody ----s somebody".
_THING_SUBJECT = {1, 3, 4, 5, 6, 10, 11, 12, 23, 34, 35}
_PERSON_OBJECT = {9, 10, 14, 17, 18, 20, 24, 25, 30}
_THING_OBJECT = {5, 8, 11, 15, 16, 19, 21, 31}
# Its lexicographer files for verbs, which it numbers from 29.
_VERB_CATEGORIES = (
    "body change cognition communication competition consumption contact creation emotion motion perception "
    "possession social stative weather"
).split()
_QUARTERS = 4


class Part:
    """WordNet 3.0's "noun" or "verb" files."""

    def __init__(self, folder: Path, part: str) -> None:
        self.synsets = {row[0]: row for row in _rows(folder / f"data.{part}")}
        self.senses = {row[0]: row[-int(row[2]) :] for row in _rows(folder / f"index.{part}")}
        mark = "%1:" if part == "noun" else "%2:"
        counts = _rows(folder / "cntlist.rev")
        self._uses = {(key.split("%")[0], int(rank)): int(count) for key, rank, count in counts if mark in key}

    def weighed_senses(self) -> Iterator[tuple[str, dict[str, float]]]:
        """Yield each one-word lemma, with its senses weighed by their uses in WordNet's corpus and by their rank."""
        for lemma, senses in self.senses.items():
            if lemma.isalpha():
                yield lemma, {s: self._uses.get((lemma, rank), 0) + 1 / rank for rank, s in enumerate(senses, start=1)}

    def path(self, sense: str, roots: set[str]) -> list[str]:
        """Return the names of a sense and of those above it, up to a root, or none if it is under no root."""
        row = self.synsets[sense]
        if sense in roots:
            return [row[4].lower()]
        above = (self.path(row[i + 1], roots) for i, field in enumerate(row) if field == "@")
        return next(([row[4].lower(), *path] for path in above if path), [])


def noun_classes(nouns: Part) -> dict[str, str]:
    """Return the path of each noun's commonest sense that is someone."""
    roots = {nouns.senses[lemma][index] for lemma, index in _ROOTS}
    table = {}
    for lemma, weights in nouns.weighed_senses():
        paths = (nouns.path(sense, roots) for sense in sorted(weights, key=weights.__getitem__, reverse=True))
        if path := next(filter(None, paths), None):
            table[lemma] = " ".join(name for name in path if name != lemma)
    return table


def verb_classes(verbs: Part) -> dict[str, str]:
    """Return each verb's category, and in quarters how often its subject and its object are people."""
    table = {}
    for lemma, weights in verbs.weighed_senses():
        subjects, objects = [], []
        for sense, weight in weights.items():
            row = verbs.synsets[sense]
            frames = [int(row[i + 1]) for i, field in enumerate(row[:-2]) if field == "+" and len(row[i + 1]) == 2]
            subjects += [(frame not in _THING_SUBJECT, weight / len(frames)) for frame in frames]
            objects += [
                (f in _PERSON_OBJECT, weight / len(frames)) for f in frames if f in _PERSON_OBJECT | _THING_OBJECT
            ]
        category = int(verbs.synsets[max(weights, key=weights.__getitem__)][1]) - 29
        table[lemma] = f"{_VERB_CATEGORIES[category]} {_quarters(subjects)} {_quarters(objects)}"
    return table


def _quarters(votes: list[tuple[bool, float]]) -> int:
    total = sum(weight for _, weight in votes)
    return round(_QUARTERS * sum(weight for yes, weight in votes if yes) / total) if total else 0


def _rows(path: Path) -> list[Row]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]


def _by_value(table: dict[str, str]) -> dict[str, str]:
    grouped = defaultdict(list)
    for lemma, value in sorted(table.items()):
        grouped[value].append(lemma)
    return {value: " ".join(lemmas) for value, lemmas in sorted(grouped.items())}


def main(wordnet: Path) -> None:
    """Write the table into the package."""
    tables = {"nouns": noun_classes(Part(wordnet, "noun")), "verbs": verb_classes(Part(wordnet, "verb"))}
    stored = json.dumps({part: _by_value(table) for part, table in tables.items()})
    WORD_CLASSES_FILE.write_bytes(gzip.compress(stored.encode(), mtime=0))


if __name__ == "__main__":
    typer.run(main)
