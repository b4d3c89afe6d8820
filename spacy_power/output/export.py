"""Write a study's results as files."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from spacy_power.analysis.breakdown import By
from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.analysis.stats.method import Method
from spacy_power.analysis.tables import evidence, pairs, records
from spacy_power.errors import PowerError
from spacy_power.files.spreadsheets import write_csv
from spacy_power.output import methods
from spacy_power.output.report.page import SIGNATURE, render
from spacy_power.output.result_tables import ResultTables, per_dimension
from spacy_power.store.exports import FILES
from spacy_power.store.stored import read_manifest


def export(filtered: FilteredStudy, folder: Path, by: By) -> list[Path]:
    """Write the files that apply, and remove those of an earlier export that no longer do."""
    results = ResultTables(filtered, by)
    if folder.exists() and not folder.is_dir():
        raise PowerError(f"{folder} is a file. The results need a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    taken = [name for name in FILES if (folder / name).exists()]
    if taken and read_manifest(folder) is None and not _holds_export(folder):
        raise PowerError(f"{folder / taken[0]} was not written by spacy_power. Move it, or choose another folder.")
    # Written aside and then moved, so that a failure leaves no half of a table.
    with TemporaryDirectory(dir=folder, prefix=".export") as name:
        draft = Path(name)
        for file, text in _texts(results).items():
            (draft / file).write_text(text, encoding="utf-8")
        for file, table in _tables(results):
            write_csv(table, draft / file)
        with (draft / "events.csv").open("w", encoding="utf-8", newline="") as stream:
            for number, part in enumerate(records.event_parts(filtered, filtered.events)):
                write_csv(part, stream, header=not number)
        for file in FILES:
            if (draft / file).exists():
                (draft / file).replace(folder / file)
            else:
                (folder / file).unlink(missing_ok=True)
    return [folder / file for file in FILES if (folder / file).exists()]


def _holds_export(folder: Path) -> bool:
    report = folder / "report.html"
    return report.is_file() and SIGNATURE.encode() in report.read_bytes()[:500]


def _texts(results: ResultTables) -> dict[str, str]:
    references = methods.references(results.filtered)
    listed = "".join(f"- {reference.plain()}\n" for reference in references)
    return {
        "report.html": render(results),
        "methods.md": f"{methods.paragraph(results.filtered, Method())}\n\n{listed}",
        "references.bib": "\n".join(reference.bibtex() for reference in references),
    }


def _tables(results: ResultTables) -> Iterator[tuple[str, pd.DataFrame]]:
    entities, groups, broken_down = results.entities, results.groups, results.broken_down
    yield "entities.csv", entities.spell_out(entities.scores.assign(entity_id=entities.scores["subject"]))
    yield "pairs.csv", entities.spell_out(entities.subjects.name(pairs.pair_table(entities, "power"), "other", "other"))
    main = groups or entities
    yield "verb_counts.csv", per_dimension(lambda name: main.spell_out(evidence.verb_table(main, name)))
    yield "coverage.csv", per_dimension(lambda name: main.spell_out(evidence.coverage_table(main, name)))
    if broken_down:
        yield "scores_by.csv", broken_down.spell_out(broken_down.scores)
    if not groups:
        return
    yield "group_scores.csv", groups.spell_out(groups.scores)
    yield "wordings.csv", groups.subjects.name(evidence.wording_table(groups))
    tests = {"comparisons.csv": groups.between_subjects}
    if broken_down:
        tests["comparisons_by.csv"] = broken_down.between_cells
        tests["comparisons_within.csv"] = broken_down.between_subjects
    yield from ((file, table) for file, table in tests.items() if table is not None and len(table))
