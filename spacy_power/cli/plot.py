"""The command `plot`."""

import warnings
from enum import StrEnum
from io import BytesIO
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from spacy_power.cli import console
from spacy_power.cli.options import By, Dimension, Folder, Groups, Where
from spacy_power.cli.outputs import warn_about
from spacy_power.cli.studies import open_study
from spacy_power.errors import PowerError

Kind = StrEnum("Kind", ["scores", "timeline", "arcs", "verbs", "pairs"])
_FORMATS = (".png", ".svg", ".pdf", ".eps", ".jpg", ".jpeg", ".tif", ".tiff")
_PRINT_DPI = 300


def plot(
    folder: Folder,
    kind: Annotated[Kind, Argument(metavar="KIND", help="scores, timeline, arcs, verbs or pairs.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="A .png, .svg or .pdf file.")],
    of: Annotated[
        list[str] | None, Option(metavar="NAME", help='A group or entity to draw, or "entities". Repeatable.')
    ] = None,
    groups: Groups = None,
    by: By = None,
    where: Where = None,
    dimension: Dimension = None,
    segments: Annotated[str | None, Option(metavar="N", help='For arcs: how many parts, or "sections".')] = None,
    top: Annotated[int | None, Option(min=1, metavar="N", help="How many entities to draw, or verbs.")] = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="A title above the figure.")] = None,
) -> None:
    """Save one of a study's figures."""
    output = output.expanduser()
    if output.suffix.lower() not in _FORMATS:
        raise PowerError(f"Cannot tell what kind of picture {output} is. End its name in one of {', '.join(_FORMATS)}.")
    options = _options(kind, by, segments) | ({"n": top} if top else {})
    study = open_study(folder, groups, where)
    figure = getattr(study.plot, kind)(of=of[0] if of and len(of) == 1 else of, dimension=dimension, **options)
    if title:
        from spacy_power.output.plots.fonts import add_fallback_fonts
        from spacy_power.output.plots.style import wrapping

        title, layout = wrapping(title)
        figure.suptitle(title, **layout)
        add_fallback_fonts(figure)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure.savefig(picture := BytesIO(), format=output.suffix[1:], dpi=_PRINT_DPI)
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(picture.getvalue())
    if any("missing from font" in str(each.message) for each in caught) and output.suffix.lower() != ".svg":
        console.note("No installed font has some of the letters. Install the Noto fonts, or save the figure as .svg.")
    warn_about(study)
    console.tell(f"Wrote {output}, with the score {dimension or study.dimension}.")


def _options(kind: Kind, by: list[str] | None, segments: str | None) -> dict[str, Any]:
    """Return the arguments that only some figures take, or refuse those that this one would ignore."""
    if by and kind not in (Kind.scores, Kind.timeline):
        raise PowerError(f"The figure {kind.value!r} takes no --by. Use scores or timeline, or narrow it with --where.")
    if segments and kind != Kind.arcs:
        raise PowerError(f"--segments is for arcs, not for {kind.value!r}.")
    if kind == Kind.timeline:
        if len(by or ()) != 1:
            raise PowerError("A timeline needs one --by: a column of numbers, or a period such as date:month.")
        return {"by": by and by[0]}
    if segments:
        return {"segments": int(segments) if segments.isdecimal() else segments}
    return {"by": by} if by else {}
