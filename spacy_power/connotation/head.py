"""A trained head as it is stored: its description, its weights and its compiled table."""

import csv
import hashlib
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from spacy_power.connotation.scores import Credit, PredicateScore, RoleScores, Source
from spacy_power.connotation.spelling import Spellings
from spacy_power.errors import PowerError

FORMAT = 1
BUNDLED = Path(__file__).with_name("bundled")
META, WEIGHTS, TABLE = "head.json", "weights.safetensors", "table.tsv"


class Task(NamedTuple):
    """One three-way choice that a head makes."""

    dimension: str
    role: Credit

    @property
    def name(self) -> str:
        """The heading of its column in the table."""
        return f"{self.dimension}(t)" if self.role == "theme" else self.dimension


class Prediction(NamedTuple):
    """The outcome of a task: -1, 0 or +1, and the chance that it is right."""

    label: int
    confidence: float


class Head:
    """The files that `spacy project run train` writes, held in memory so that a pipeline can embed them."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.files = dict(files)
        self.meta: dict[str, Any] = json.loads(files[META])
        if self.meta["format"] != FORMAT:
            raise PowerError(
                f"The head has format {self.meta['format']!r} and this spacy_power reads format {FORMAT}. "
                "Upgrade spacy_power or train the head again."
            )
        self.tasks = tuple(Task(*task) for task in self.meta["tasks"])
        for name, checksum in self.meta["checksums"].items():
            if _checksum(files[name]) != checksum:
                raise PowerError(
                    f"The head's {name} has changed since training. Train the head again, "
                    "and use the `lexicon` setting to override single verbs."
                )

    @classmethod
    def build(
        cls, meta: Mapping[str, Any], weights: bytes, rows: Iterable[tuple[str, Source, Sequence[Prediction]]]
    ) -> "Head":
        """Assemble a head from its description, its weights and a prediction of each task for each predicate."""
        names = [Task(*task).name for task in meta["tasks"]]
        table = io.StringIO()
        writer = csv.writer(table, delimiter="\t", lineterminator="\n")
        writer.writerow(["predicate", "source", *(title for name in names for title in (name, f"confidence_{name}"))])
        for predicate, source, predictions in rows:
            writer.writerow([predicate, source, *(cell for prediction in predictions for cell in prediction)])
        files = {WEIGHTS: weights, TABLE: table.getvalue().encode()}
        meta = {"format": FORMAT, **meta, "checksums": {name: _checksum(data) for name, data in files.items()}}
        return cls({META: json.dumps(meta, indent=1).encode() + b"\n", **files})

    @classmethod
    def from_disk(cls, folder: Path) -> "Head":
        """Read a head's folder."""
        try:
            return cls({name: (folder / name).read_bytes() for name in (META, WEIGHTS, TABLE)})
        except (OSError, KeyError, json.JSONDecodeError) as error:
            raise PowerError(
                f"There is no trained head in {str(folder)!r} ({error}). "
                "Give the folder that `spacy project run train` wrote, such as training/power."
            ) from None

    def to_disk(self, folder: Path) -> None:
        """Write the head's folder."""
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in self.files.items():
            (folder / name).write_bytes(content)

    @property
    def dimensions(self) -> tuple[str, ...]:
        """What the head scores."""
        return tuple(dict.fromkeys(task.dimension for task in self.tasks))

    @property
    def checksum(self) -> str:
        """Identifies the weights and the table together."""
        return _checksum(self.files[META])

    @cached_property
    def rows(self) -> dict[str, list[str]]:
        """The table's cells by predicate."""
        _, *rows = csv.reader(self.files[TABLE].decode().splitlines(), delimiter="\t")
        return {row[0]: row[1:] for row in rows}

    @cached_property
    def _spellings(self) -> Spellings[list[str]]:
        return Spellings(self.rows)

    def look_up(self, predicate: str) -> PredicateScore:
        """Return the compiled scores of a predicate, which are empty if the table lacks it."""
        if (row := self._spellings.get(predicate)) is None:
            return PredicateScore(predicate)
        predictions = [
            Prediction(int(label), float(chance)) for label, chance in zip(row[1::2], row[2::2], strict=True)
        ]
        return self.to_score(predicate, predictions, "trained" if row[0] == "trained" else "predicted")

    def to_score(self, predicate: str, predictions: Sequence[Prediction], source: Source) -> PredicateScore:
        """Turn the outcome of each task into scores for the agent and the theme."""
        scores: dict[str, RoleScores] = {}
        confidence: dict[str, float] = {}
        for (dimension, role), (label, chance) in zip(self.tasks, predictions, strict=True):
            scores[dimension] = scores.get(dimension, RoleScores()).updated(role, label)
            confidence[dimension] = min(chance, confidence.get(dimension, 1.0))
        return PredicateScore(predicate, scores, confidence, source)


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
