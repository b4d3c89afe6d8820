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

_ROWS_SHOWN = 20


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


def export(study: "Study", folder: Path, by: list[str] | None) -> None:
    console.tell("Writing the tables and the report")
    written = study.export(folder, by=by)
    summary = study.summary()
    if by and study.manifest["view"]["groups"] and len(split := study.scores(by=by)) <= _ROWS_SHOWN:
        keys = split.columns[1 : 1 + len(set(by))]
        summary = split[[summary.columns[0], *keys, *summary.columns[1:]]]
    console.show(summary)
    console.tell(f"Wrote {', '.join(path.name for path in written)} to {folder}\nOpen {folder / 'report.html'}")
