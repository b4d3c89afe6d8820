"""Write a sample of events for a person to mark."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from spacy_power.analysis.columns import AGENT_SHARE, VOCABULARY, signs
from spacy_power.analysis.filtered import SEPARATOR
from spacy_power.analysis.highlight import SENTENCE_COLUMNS, bracketed
from spacy_power.analysis.selection import Selection
from spacy_power.analysis.validation import sampling
from spacy_power.analysis.validation.keys import Key, fingerprints
from spacy_power.analysis.validation.marks import CHECKS, NOBODY, STEPS, rating_choices
from spacy_power.errors import PowerError
from spacy_power.files.spreadsheets import require_new_form, write_form

MAX_ROWS = 100_000
MAX_BLIND_SUBJECTS = 20

_CONTEXT_CHARS = 400
_LONGEST_MENU = 255  # Excel's limit.

_Choices = Mapping[str, Sequence[str]]


def write_sheet(selection: Selection, path: Path, n: int, dimension: str, *, blind: bool = False) -> pd.DataFrame:
    """Draw `n` scored events, or all if there are fewer, and write them with empty columns for the marks."""
    require_new_form(path)
    if not isinstance(n, int) or not 1 <= n <= MAX_ROWS:
        raise PowerError(f"n must be a whole number from 1 to {MAX_ROWS:,}, not {n!r}.")
    if selection.scored(dimension).empty:
        raise PowerError(f"There are no events with a {dimension} score to check. Loosen the groups or the filters.")
    sheet, choices = (_blind if blind else _open)(selection, n, dimension)
    write_form(sheet, path, choices)
    return sheet


def to_label(selection: Selection, n: int | None) -> pd.DataFrame:
    """Draw events at random, or take all in order, and show each as a sheet does."""
    if n is not None and (not isinstance(n, int) or n < 1):
        raise PowerError(f"n must be a whole number from 1 up, or None for all events, not {n!r}.")
    events = selection.events.drop_duplicates("row")
    events = events if n is None else events.sample(min(n, len(events)), random_state=selection.method.seed)
    events, sheet = _in_context(selection, events.reset_index(drop=True))
    return pd.concat([events["event_id"], sheet], axis=1)


def _open(selection: Selection, n: int, dimension: str) -> tuple[pd.DataFrame, _Choices]:
    """Show our answers, and ask whether each is right."""
    linked = selection.filtered.linked
    sample = sampling.draw(
        sampling.own_strata(selection, selection.filtered.dimension(dimension)), n, selection.method.seed
    )
    events, sheet = _in_context(selection, sample)
    sheet = sheet.assign(
        entity=linked.name_of(events["local_entity"].to_numpy()),
        stratum=events["stratum"],
        role=events["role"],
        verb=events["predicate"],
        direction=signs(events[dimension], dimension in selection.filtered.graded).map(
            {1: "high", 0: "neutral", -1: "low"}
        )
        + f" {dimension}",
        **{f"{check}_correct": "" for check in CHECKS},
        doc_id=linked.documents["doc_id"].to_numpy()[events["doc"]],
        event_id=events["event_id"],
        frame_id=events["frame_id"],
        stratum_events=events["stratum_events"],
    )
    return sheet, {f"{check}_correct": ("yes", "no") for check in CHECKS}


def _blind(selection: Selection, n: int, dimension: str) -> tuple[pd.DataFrame, _Choices]:
    """Ask for the person's own answers. Ours go into a column that nobody can read at a glance."""
    names = selection.subjects.names["entity"].tolist()
    if len(names) > MAX_BLIND_SUBJECTS:
        raise PowerError(
            f"A blind sheet offers at most {MAX_BLIND_SUBJECTS} choices, not {len(names)}. Name some in `of`."
        )
    if any(name.casefold() == NOBODY for name in names):
        raise PowerError(f"On a blind sheet {NOBODY!r} means none of the groups. Rename the group of that name.")
    population = sampling.strata_of_all(selection, dimension)
    if n < (least := sampling.MIN_PER_STRATUM * population["stratum"].nunique()) and n < len(population):
        raise PowerError(f"A blind sheet of these groups needs at least {least} rows, not {n}.")
    events, sheet = _in_context(selection, sampling.draw(population, n, selection.method.seed))
    doc_ids = selection.filtered.linked.documents["doc_id"].to_numpy()[events["doc"]]
    filters = fingerprints(selection.filtered.settings.filters)
    draw = zlib.crc32(repr(sorted(population["stratum"].value_counts().items())).encode())
    shared = {"dimension": dimension, "names": names, "filters": filters, "draw": draw, "n_events": len(population)}
    shared["graded"] = graded = dimension in selection.filtered.graded
    own = events.assign(doc_id=doc_ids, score=events[dimension])[[name for name in Key._fields if name not in shared]]
    keys = [Key(**row, **shared).encode() for row in own.to_dict("records")]
    choices = {"entity": [*names, NOBODY], "role": VOCABULARY["role"], "rating": rating_choices(graded)}
    if dimension == AGENT_SHARE:
        del choices["rating"]
    asked = {"entity": "entity", "role": "role", "rating": f"rating of {dimension}"}
    shown = {**choices, "rating": [f"{word} ({STEPS[word]})" for word in rating_choices(graded)]}
    question = " ".join(f"{asked[column]}: {SEPARATOR.join(shown[column])}." for column in choices)
    blanks = dict.fromkeys(choices, "")
    sheet = sheet.assign(**blanks, choices=question, doc_id=doc_ids, event_id=events["event_id"], key=keys)
    return sheet, {column: options for column, options in choices.items() if _fits_a_menu(options)}


def _fits_a_menu(options: Sequence[str]) -> bool:
    plain = all(option.isprintable() and not set(option) & set(',"') and option[0].isalnum() for option in options)
    return plain and len(",".join(options)) <= _LONGEST_MENU


def _in_context(selection: Selection, sample: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the sample's events, and the columns that show each of them."""
    events = pd.concat(selection.filtered.detailed(sample, ["event_id", *SENTENCE_COLUMNS])).sort_index()
    marked = [bracketed(event) for event in events.itertuples()]
    return events, pd.DataFrame({"before": _contexts(selection, events), "sentence": marked})


def _contexts(selection: Selection, events: pd.DataFrame) -> pd.Series:
    """Return the text before each sentence, without which nobody can tell who "she" is."""
    found = {}
    for part in selection.filtered.linked.stored.parts("documents", ["text"]):
        texts = part["text"].to_dict()
        for at, doc, end in events.loc[events["doc"].isin(part.index), ["doc", "sentence_start"]].itertuples():
            words = texts[doc][max(end - _CONTEXT_CHARS, 0) : end].split()
            found[at] = " ".join(["…", *words[1:]] if end > _CONTEXT_CHARS else words)
    return pd.Series(found, events.index, str)
