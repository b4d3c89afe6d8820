"""Write a study's results as files."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path

import pandas as pd

from spacy_power.analysis.breakdown import By
from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.analysis.tables import evidence, pairs, records
from spacy_power.analysis.tables.members import member_table
from spacy_power.files.spreadsheets import write_csv, write_sheets
from spacy_power.output import methods
from spacy_power.output.report.page import render
from spacy_power.output.result_tables import ResultTables
from spacy_power.store import exports

# A longer sheet would take more time to write than all the other files.
WORKBOOK_ROWS = 20_000
_IN_WORKBOOK = (
    *("group_scores.csv", "comparisons.csv", "scores_by.csv", "comparisons_by.csv", "comparisons_within.csv"),
    *("group_pairs.csv", "entities.csv", "pairs.csv", "verb_counts.csv", "wordings.csv", "members.csv", "events.csv"),
)


def export(filtered: FilteredStudy, folder: Path, by: By) -> list[Path]:
    """Write the files that apply, and remove those of an earlier export that no longer do."""
    results = ResultTables(filtered, by)
    with exports.drafting(folder, filtered.linked.stored.manifest) as draft:
        for file, text in _texts(results).items():
            (draft / file).write_text(text, encoding="utf-8")
        tables = dict(_tables(results))
        for file, table in tables.items():
            write_csv(table, draft / file)
        events = []
        with (draft / "events.csv").open("w", encoding="utf-8", newline="") as stream:
            for number, part in enumerate(records.event_parts(filtered, filtered.events)):
                write_csv(part, stream, header=not number)
                events += [part] * (len(filtered.events) <= WORKBOOK_ROWS)
        write_sheets(_sheets({**tables, "events.csv": pd.concat(events) if events else None}), draft / "tables.xlsx")
        written = [folder / file for file in exports.FILES if (draft / file).exists()]
    return written


def _sheets(tables: Mapping[str, pd.DataFrame | None]) -> dict[str, pd.DataFrame]:
    """Name the workbook's sheets. That of a table which is too long says how to open its CSV file instead."""
    sheets = {}
    for file in filter(tables.__contains__, _IN_WORKBOOK):
        table = tables[file]
        if table is None or len(table) > WORKBOOK_ROWS:
            advice = f"Open {file} with Data > From Text/CSV, and choose UTF-8."
            table = pd.DataFrame({"note": [f"This table has more than {WORKBOOK_ROWS:,} rows. {advice}"]})
        sheets[Path(file).stem] = table
    return sheets


def _texts(results: ResultTables) -> dict[str, str]:
    references = methods.references(results.filtered)
    listed = "".join(f"- {reference.plain()}\n" for reference in references)
    return {
        "report.html": render(results),
        "methods.md": f"{methods.markdown(results.filtered)}\n\n{listed}",
        "references.bib": "\n".join(reference.bibtex() for reference in references),
    }


def _tables(results: ResultTables) -> Iterator[tuple[str, pd.DataFrame]]:
    entities, groups, broken_down = results.entities, results.groups, results.broken_down
    filtered, lead = results.filtered, results.filtered.dimension()
    public_ids = filtered.linked.entities["public_id"].to_numpy()[entities.scores["subject"]]
    yield "entities.csv", entities.spell_out(entities.scores.assign(entity_id=public_ids))
    for file, selection in (("pairs.csv", entities), ("group_pairs.csv", groups)):
        if selection:
            yield file, filtered.showing(lead, selection.spell_out(pairs.named_pairs(selection, lead)))
    yield "verb_counts.csv", (groups or entities).per_dimension(evidence.verb_table)
    yield "coverage.csv", (groups or entities).per_dimension(evidence.coverage_table)
    if broken_down:
        yield "scores_by.csv", broken_down.spell_out(broken_down.scores)
    if not groups:
        return
    yield "group_scores.csv", groups.spell_out(groups.scores)
    yield "members.csv", member_table(results.filtered)
    yield "wordings.csv", groups.subjects.name(evidence.wording_table(groups))
    tests = {"comparisons.csv": groups.between_subjects}
    if broken_down:
        tests["comparisons_by.csv"] = broken_down.between_cells
        tests["comparisons_within.csv"] = broken_down.between_subjects
    yield from ((file, table) for file, table in tests.items() if table is not None and len(table))
