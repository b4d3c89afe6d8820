"""Choose the pairs of sides that a table of tests compares."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from spacy_power.analysis.breakdown import label
from spacy_power.analysis.selection import Key, Selection
from spacy_power.errors import PowerError, require

MAX_COMPARISONS = 5000


class Contrast(NamedTuple):
    """Two sides, each a subject in a cell, and their names."""

    a: Key
    b: Key
    name_a: str
    name_b: str


def contrasts(selection: Selection, across_cells: bool | None = None) -> list[Contrast]:
    """List every pair of subjects in each cell or, with one subject or `across_cells`, each one's pairs of cells."""
    names, labels = selection.subjects.names["entity"].tolist(), selection.breakdown.labels
    across_cells = len(names) == 1 if across_cells is None else across_cells
    if across_cells and selection.breakdown.levels.columns.empty:
        raise PowerError(f"Name something to compare {names[0]!r} with, or a column to compare it `by`.")
    cells = np.unique(selection.events["cell"]).tolist() if len(labels) > 1 else [0] * len(labels)
    outer, inner = (len(names), len(cells)) if across_cells else (len(cells), len(names))
    if (count := outer * inner * (inner - 1) // 2) > MAX_COMPARISONS:
        raise PowerError(
            f"That makes {count:,} comparisons, and the limit is {MAX_COMPARISONS:,}. "
            "Name fewer entities, filter the study, or use a coarser `by`, such as 'date:year'."
        )
    if across_cells:
        pairs = list(combinations(cells, 2))
        return [Contrast((s, a), (s, b), labels[a], labels[b]) for s in range(len(names)) for a, b in pairs]
    pairs = list(combinations(range(len(names)), 2))
    return [Contrast((a, cell), (b, cell), names[a], names[b]) for cell in cells for a, b in pairs]


def only_contrast(selection: Selection, values: Sequence[Any] | None) -> Contrast:
    """Return the one pair of two subjects, or of two of one subject's cells."""
    labels = selection.breakdown.labels
    one_subject, split = len(selection.subjects.names) == 1, not selection.breakdown.levels.columns.empty
    if one_subject and split and values is not None and len(values) == 2:
        a, b = (require(label(value), labels, "value") for value in values)
        return Contrast((0, labels.index(a)), (0, labels.index(b)), a, b)
    if one_subject == split and values is None and len(pairs := contrasts(selection)) == 1:
        return pairs[0]
    raise PowerError("This table follows one comparison. Give two names, or one with `by` and two `values`.")


def labelled(selection: Selection, pairs: list[Contrast], table: pd.DataFrame) -> pd.DataFrame:
    """Put before each contrast's row its two sides, and the entity or the values that they share."""
    names = pd.DataFrame({"a": [pair.name_a for pair in pairs], "b": [pair.name_b for pair in pairs]}, dtype=str)
    table = pd.concat([names, table], axis=1)
    if any(pair.a[0] == pair.b[0] for pair in pairs):
        table.insert(0, "subject", [pair.a[0] for pair in pairs])
        return selection.subjects.name(table)
    return selection.breakdown.spell_out(table.assign(cell=[pair.a[1] for pair in pairs]), position=2)
