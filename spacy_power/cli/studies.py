"""What the commands do alike: open a study, narrow it, and show a table."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy_power.cli import console

if TYPE_CHECKING:
    from spacy_power.study import Study


def open_study(folder: Path, groups: str | None, where: str | None) -> "Study":
    """Open a study. Groups or a filter that are given, even empty, replace those that were saved with it."""
    from spacy_power.store.stored import StoredStudy
    from spacy_power.study import Study

    stored = StoredStudy.open(folder)
    view = stored.manifest.get("view", {})
    if view.get("filters") and where is None:
        console.note(f'The study\'s filter applies: {" and ".join(view["filters"])}. Lift it with --where "".')
    elif view.get("filters"):
        stored = replace(stored, manifest={**stored.manifest, "view": {**view, "filters": []}})
    return narrow(Study(stored), groups, where)


def narrow(study: "Study", groups: str | None, where: str | None) -> "Study":
    study = study if groups is None else study.with_groups(groups or None)
    return study.filter(where) if where else study


def show(table: Any, csv: Path | None, *, whole: Any = None, notes: Any = None) -> None:
    """Print a table, and under it its notes or those given. `csv` gets the `whole` table if this is only a part."""
    from spacy_power.files.spreadsheets import write_csv

    notes = table.get("note", ()) if notes is None else notes
    numbers = {note: number for number, note in enumerate(dict.fromkeys(filter(None, notes)), 1)}
    marks = [f"({numbers[note]})" if note in numbers else "" for note in table.get("note", ())]
    shown = table.assign(note=marks) if marks else table
    for column in table.columns[:2].intersection(["dimension", "text_dimension"])[:1] if len(table) else ():
        console.write(f"Score: {table[column].iloc[0]}")
        shown = shown.drop(columns=column)
    console.show(shown)
    for note, number in numbers.items():
        console.note(f"({number}) {note}" if marks else note)
    if csv:
        write_csv(table if whole is None else whole, csv)
