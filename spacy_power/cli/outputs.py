"""The commands that write a study's tables and its report."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from spacy_power.cli import console
from spacy_power.cli.options import By, Folder, Groups, Lexicon, Where
from spacy_power.cli.studies import open_study

if TYPE_CHECKING:
    from spacy_power.study import Study

_WARNINGS_SHOWN = 20


def report(
    folder: Folder,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="DIR", help="Write to a new folder instead.")
    ] = None,
    groups: Groups = None,
    by: By = None,
    where: Where = None,
    lexicon: Lexicon = None,
    corrections: Annotated[Path | None, Option(metavar="FILE", help="Your own scores for some verbs.")] = None,
    targets: Annotated[bool, Option("--targets", help="Score targets as themes.")] = False,
) -> None:
    """Write the tables and the report again, with other groups, filters or scores, without parsing."""
    from spacy_power.store.stored import claim

    study = open_study(folder, groups, where)
    if lexicon or corrections or targets:
        study = study.rescore([*lexicon] if lexicon else None, corrections=corrections, targets=targets)
    by = study.manifest.get("by") if by is None else list(filter(None, by))
    with nullcontext() if output else claim(folder.expanduser()):
        export(study, output or folder, by or None)


def rewrite(study: "Study", folder: Path) -> None:
    """Save a study in its own folder, and write its files again."""
    from spacy_power.store.stored import claim

    with claim(folder.expanduser()):
        export(study, folder, study.manifest.get("by") or None)  # First, since it refuses if a table was edited.
        study.save(folder)


def export(study: "Study", folder: Path, by: list[str] | None) -> None:
    """Write a study's files, and print its main scores and what a reader must know about them."""
    from spacy_power.output import summary

    console.tell("Writing the tables and the report")
    written = study.export(folder, by=by)
    if reason := summary.why_empty(study._filtered):
        console.warning(reason)
    else:
        console.show(summary.summary_table(study._filtered, by))
        console.tell(f"The lead score is {study.dimension}. {summary.triggers_sentence(study._filtered)}")
        warn_about(study)
    console.tell(f"Wrote {', '.join(path.name for path in written)} to {folder}\nOpen {folder / 'report.html'}")


def warn_about(study: "Study") -> None:
    """Print the warnings about a study and its groups."""
    from spacy_power.analysis.warnings import study_warnings

    found = study_warnings(study._filtered)
    for warning in found[:_WARNINGS_SHOWN]:
        console.warning(warning.text)
    if len(found) > _WARNINGS_SHOWN:
        console.warning(f"The report has {len(found) - _WARNINGS_SHOWN:,} more warnings.")
