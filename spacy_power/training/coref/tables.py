"""Compile the resolver's tables from WordNet's nouns and the Social Security Administration's given names."""

import csv
import gzip
import json
from collections import Counter, defaultdict
from math import ceil
from pathlib import Path

import typer

from spacy_power.assets import fetch
from spacy_power.entities.tables import BUNDLED, NOUNS_FILE, Noun
from spacy_power.errors import PowerError
from spacy_power.reader.genders import NAMES_FILE

# WordNet's lexicographer files for nouns, which it numbers from 3.
_CATEGORIES = (
    "top act animal artifact attribute body cognition communication event feeling food group location motive "
    "object person phenomenon plant possession process quantity relation shape state substance time"
).split()
_FEWEST_BEARERS = 60
_DOMINANT = 0.9


class WordNet:
    """The nouns of a WordNet 3.0 database."""

    def __init__(self, folder: Path) -> None:
        if not (folder / "data.noun").exists():
            raise PowerError(f"{folder} holds no WordNet 3.0. Install it (Debian: wordnet-base) and name its folder.")
        self.rows = {row[0]: row for row in _rows(folder / "data.noun")}
        self.senses = {row[0]: row[-int(row[2]) :] for row in _rows(folder / "index.noun")}
        counts = _rows(folder / "cntlist.rev")
        self.uses = {(key.split("%")[0], int(rank)): int(count) for key, rank, count in counts if "%1:" in key}

    def nouns(self) -> dict[str, Noun]:
        """Weigh each noun's senses by how often WordNet's corpus uses them, and by their rank."""
        people, groups = {self.senses["person"][0]}, {self.senses["social_group"][0], self.senses["people"][0]}
        table = {}
        for lemma, senses in self.senses.items():
            # An instance is a name that happens to be spelt like the noun: Bush, Swift.
            weights = {
                sense: self.uses.get((lemma, rank), 0) + 1 / rank
                for rank, sense in enumerate(senses, start=1)
                if "@i" not in self.rows[sense] and not self._is_nickname(sense, senses)
            }
            if weights and lemma.isalpha():
                shares = (sum(w for s, w in weights.items() if self._is_a(s, roots)) for roots in (people, groups))
                person, group = (_fifths(share / sum(weights.values())) for share in shares)
                table[lemma] = Noun(person, group, self._category(max(weights, key=weights.__getitem__)))
        return table

    def _is_nickname(self, sense: str, senses: list[str]) -> bool:
        """Whether it calls the people of a US state after an animal. WordNet's first badger is from Wisconsin."""
        return self._is_a(sense, {self.senses["american"][0]}) and "animal" in map(self._category, senses)

    def _category(self, sense: str) -> str:
        return _CATEGORIES[int(self.rows[sense][1]) - 3]

    def _is_a(self, sense: str, roots: set[str]) -> bool:
        row = self.rows[sense]
        parents = (row[i + 1] for i, field in enumerate(row) if field in ("@", "@i"))
        return sense in roots or any(self._is_a(parent, roots) for parent in parents)


def read_given_names(folder: Path) -> dict[str, str]:
    """Pool the years, and keep the names that are not rare."""
    bearers: dict[str, Counter[str]] = defaultdict(Counter)
    for path in folder.glob("yob*.txt"):
        for name, sex, count in csv.reader(path.read_text(encoding="utf-8").splitlines()):
            bearers[name.lower()][sex.lower()] += int(count)
    return {
        name: next((sex for sex, count in counts.items() if count >= _DOMINANT * counts.total()), "")
        for name, counts in bearers.items()
        if counts.total() >= _FEWEST_BEARERS
    }


def _fifths(share: float) -> int:
    return 0 if share < 0.02 else ceil(round(5 * share, 6))


def _rows(path: Path) -> list[list[str]]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]


def _write(table: dict[str, tuple], path: Path) -> None:
    grouped = defaultdict(list)
    for word, fields in sorted(table.items()):
        grouped[fields].append(word)
    rows = [[*fields, " ".join(words)] for fields, words in sorted(grouped.items())]
    path.write_bytes(gzip.compress(json.dumps(rows).encode(), mtime=0))


def main(wordnet: Path, data: str = "") -> None:
    """Write the tables into the package."""
    database = WordNet(wordnet)
    _write(dict(database.nouns()), BUNDLED / NOUNS_FILE)
    _write({name: (hint,) for name, hint in read_given_names(fetch("names", data)).items()}, NAMES_FILE)


if __name__ == "__main__":
    typer.run(main)
