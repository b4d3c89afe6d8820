"""Every comparison that the page states, with the numbers of the subjects and cells on its two sides."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from spacy_power.analysis.stats.contrasts import contrasts
from spacy_power.output.result_tables import ScoredSelection

_SHOWN = ["score_a", "score_b", "difference", "low", "high", "p_holm", "n_a", "n_b", "unit", "note"]


def comparison_rows(
    selection: ScoredSelection, across_cells: bool, subjects: Sequence[int] | None = None
) -> pd.DataFrame | None:
    """Return the tests between subjects or between cells, or None if there are too many to make.

    Args:
        selection: The subjects and cells.
        across_cells: Whether to compare each subject's cells, and not the subjects in each cell.
        subjects: The page's number for each subject, if that is not its own.
    """
    table = selection.between_cells if across_cells else selection.between_subjects
    if table is None:
        return None
    sides = np.array([(*pair.a, *pair.b) for pair in contrasts(selection, across_cells)], dtype=int).reshape(-1, 4)
    keys = pd.DataFrame(np.tile(sides, (len(selection.filtered.dimensions), 1)), columns=["a", "cell_a", "b", "cell_b"])
    if subjects is not None:
        keys[["a", "b"]] = np.asarray(subjects)[keys[["a", "b"]]]
    return keys.assign(dimension=table[selection.filtered.own_name("dimension")]).join(table[_SHOWN])


def most_telling(table: pd.DataFrame | None, limit: int) -> dict[str, Any] | None:
    """Keep, in their order, the `limit` clearest tests of each dimension, and say how many there were."""
    if table is None:
        return None
    kept = table.sort_values("p_holm", kind="stable").groupby("dimension").head(limit).sort_index()
    return {"rows": kept, "total": len(table) // max(table["dimension"].nunique(), 1)}
