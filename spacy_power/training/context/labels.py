"""Labels that are kept as offsets into their sources."""

from collections import defaultdict
from pathlib import Path

import pandas as pd

from spacy_power.assets import fetch
from spacy_power.connotation.in_context.participants import Participant
from spacy_power.frames.clauses import Clause
from spacy_power.layout.cleaned import Cleaned

# The guide's labels run from -2 to 2, and scores from -1 to 1.
LABEL_SCALE = 2


def read_labels(*paths: Path) -> pd.DataFrame:
    """Return the rows that have labels. The others mark a wrong role, or no person."""
    return pd.concat([pd.read_csv(path, sep="\t") for path in paths], ignore_index=True).dropna()


def read_source(source: str, data: str | None) -> str:
    """Return a file of the public data or, for "file#row", the text in that row of a CSV file."""
    name, _, row = source.partition("#")
    path = fetch(name, data)
    return pd.read_csv(path)["text"][int(row)] if row else path.read_bytes().decode("utf-8-sig")


class OffsetLabels:
    """Finds the labels of a parsed text's participants.

    Args:
        rows: With `verb_start`, the participant's `start` and `end`, and `power`, `agency` or both.
        cleaned: The map from the parsed text to the one that the offsets count in.
    """

    def __init__(self, rows: pd.DataFrame, cleaned: Cleaned) -> None:
        self.cleaned = cleaned
        self.at_verb = defaultdict(list)
        for row in rows.to_dict("records"):
            self.at_verb[row["verb_start"]].append(row)

    def __call__(self, clause: Clause, participant: Participant) -> dict[str, float] | None:
        """Return the mean of a participant's labels, as scores, or None if it has none."""
        at_verb = self.at_verb.get(int(self.cleaned.starts[clause.verb.start]), ())
        start = self.cleaned.starts[participant.head.start]
        rows = [row for row in at_verb if row["start"] <= start < row["end"] and row["role"] == participant.role]
        known = {name: [row[name] for row in rows if pd.notna(row.get(name))] for name in ("power", "agency")}
        return {name: sum(labels) / len(labels) / LABEL_SCALE for name, labels in known.items() if labels} or None
