"""A sample of events for a person to check, and the accuracy that their marks show."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import pandas as pd

from spacy_power.analysis.highlight import SENTENCE_COLUMNS, pieces
from spacy_power.analysis.selection import Selection
from spacy_power.analysis.stats.estimates import Z_95, wilson
from spacy_power.corpus.spreadsheets import read_sheet, write_csv, write_workbook
from spacy_power.errors import PowerError

CHECKS = ("entity", "role", "direction")
EVERYONE = "all"

_MARKS = {**dict.fromkeys(("y", "yes", "1", "true"), 1.0), **dict.fromkeys(("n", "no", "0", "false"), 0.0)}
_BRACKETS = {"mention": "[{}]", "verb": "*{}*", "": "{}"}
_CONTEXT_CHARS = 400
_MAX_ROWS = 100_000


def write_sheet(selection: Selection, path: Path, n: int, dimension: str) -> pd.DataFrame:
    """Draw `n` scored events, or all if there are fewer, and write them with empty columns for the marks."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise PowerError(f"Cannot write {path}. Give a name that ends in .xlsx or .csv.")
    if path.exists():
        raise PowerError(f"{path} exists, and may hold someone's marks. Choose another name, or delete it.")
    if not isinstance(n, int) or not 1 <= n <= _MAX_ROWS:
        raise PowerError(f"n must be a whole number from 1 to {_MAX_ROWS:,}, not {n!r}.")
    filtered = selection.filtered
    sample = _sample(selection, n, dimension)
    events = pd.concat(filtered.detailed(sample, SENTENCE_COLUMNS)).sort_index()
    sheet = pd.DataFrame(
        {
            "before": _contexts(selection, events),
            "sentence": ["".join(_BRACKETS[m].format(t) for t, m in pieces(e, 2000)) for e in events.itertuples()],
            "entity": filtered.linked.name_of(events["local_entity"].to_numpy()),
            "stratum": events["stratum"],
            "role": events["role"],
            "verb": events["predicate"],
            "direction": np.sign(events[dimension]).map({1: "high", 0: "neutral", -1: "low"}) + f" {dimension}",
            **{f"{check}_correct": "" for check in CHECKS},
            "doc_id": filtered.linked.documents["doc_id"].to_numpy()[events["doc"]],
            "frame_id": events["frame_id"],
            "stratum_events": events["stratum_events"],
        }
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix.lower() == ".csv":
        write_csv(sheet, path)
    else:
        write_workbook(sheet, path, choices={f"{check}_correct": ("yes", "no") for check in CHECKS})
    return sheet


def _sample(selection: Selection, n: int, dimension: str) -> pd.DataFrame:
    """Give each chosen subject an equal share, spread over roles and forms of mention in proportion to their use."""
    scored = selection.scored(dimension)
    if scored.empty:
        raise PowerError(f"There are no events with a {dimension} score to check. Loosen the groups or the filters.")
    names = selection.subjects.name(scored[["subject"]])["entity"] if selection.subjects.chosen else EVERYONE
    strata = sorted((events for _, events in scored.assign(stratum=names).groupby("stratum")), key=len)
    rng = np.random.default_rng(selection.method.seed)
    drawn = []
    for done, events in enumerate(strata):
        size = min(len(events), n // (len(strata) - done))
        n -= size
        ordered = events.sample(frac=1, random_state=rng).sort_values(["role", "form"], kind="stable")
        evenly = ((np.arange(size) + rng.random()) * len(events) / max(size, 1)).astype(int)
        drawn.append(ordered.iloc[evenly].assign(stratum_events=len(events)))
    return pd.concat(drawn).sample(frac=1, random_state=rng).reset_index(drop=True)


def _contexts(selection: Selection, events: pd.DataFrame) -> pd.Series:
    """Return the text before each sentence, without which nobody can tell who "she" is."""
    found = pd.Series("", events.index)
    for part in selection.filtered.linked.stored.parts("documents", ["text"]):
        for at, doc, end in events.loc[events["doc"].isin(part.index), ["doc", "sentence_start"]].itertuples():
            words = part["text"][doc][max(end - _CONTEXT_CHARS, 0) : end].split()
            found[at] = " ".join(["…", *words[1:]] if end > _CONTEXT_CHARS else words)
    return found


def accuracy(path: Path) -> pd.DataFrame:
    """Return the share of marked events that are right, for each check and stratum, with a 95% Wilson interval."""
    columns = [f"{check}_correct" for check in CHECKS]
    sheet = pd.DataFrame(read_sheet(path, "stratum")).reindex(columns=["stratum", "stratum_events", *columns])
    sizes = pd.to_numeric(sheet["stratum_events"], errors="coerce")
    if sheet.empty or sheet["stratum"].isna().any() or not (sizes > 0).all():
        raise PowerError(f"{path} is not a validation sheet, or its columns 'stratum' and 'stratum_events' changed.")
    marks = pd.DataFrame({check: _marks(sheet[column], path) for check, column in zip(CHECKS, columns, strict=True)})
    if marks.isna().all(axis=None):
        raise PowerError(f"Nothing is marked in {path}. Write yes or no under {', '.join(columns)}.")
    # One "no" settles it, so there is no need to judge the direction of an event whose entity is wrong.
    marks["all three"] = marks.min(axis=1, skipna=False).mask(marks.eq(0).any(axis=1), 0.0)
    strata = sorted(sheet["stratum"].unique())
    rows = []
    for stratum in [None, *strata] if len(strata) > 1 else strata:
        inside = marks if stratum is None else marks[sheet["stratum"] == stratum]
        for check, column in inside.items():
            marked = column.dropna()
            weights = sizes[marked.index] / marked.groupby(sheet["stratum"]).transform("size")
            rows.append((stratum or EVERYONE, check, *_wilson(marked, weights), len(marked), len(column) - len(marked)))
    return pd.DataFrame(rows, columns=["stratum", "check", "accuracy", "low", "high", "n_marked", "n_unmarked"])


def _marks(column: pd.Series, path: Path) -> pd.Series:
    marks = column.astype("string").str.lower().map(_MARKS).astype(float)
    if len(odd := column[column.notna() & marks.isna()]):
        raise PowerError(f"{path}: event {odd.index[0] + 1} has {odd.iloc[0]!r} under {odd.name}. Write yes or no.")
    return marks


def _wilson(marks: pd.Series, weights: pd.Series) -> tuple[float, float, float]:
    if marks.empty:
        return np.nan, np.nan, np.nan
    share = float(np.average(marks, weights=weights))
    size = weights.sum() ** 2 / (weights**2).sum()
    low, high = wilson(2 * share - 1, size, Z_95)
    return share, (low + 1) / 2, (high + 1) / 2
