"""Rerun the worked studies and rewrite their pages and figures."""

from pathlib import Path
from time import process_time

import typer

from scripts.worked import films, novel, roles, speeches
from scripts.worked.timing import post_parse_seconds
from scripts.worked.workspace import Workspace


def main(
    data: str = typer.Option("", help="A folder of the public data, instead of downloading it."),
    work: Path = Path("training/studies"),
    docs: Path = Path("docs"),
    paper: str = typer.Option("", help="The text of Riveter's Table 3; by default papers/riveter.txt beside DATA."),
    reuse: bool = typer.Option(False, help="Load the studies that are in WORK instead of parsing again."),
) -> None:
    """Rerun the papers' case studies."""
    workspace = Workspace(data, work, docs, reuse)
    novel.run(workspace)
    films.run(workspace)
    roles.run(workspace, Path(paper) if paper else Path(data).parent / "papers" / "riveter.txt")
    start = process_time()
    parsed = speeches.analyze(workspace)
    parsing = process_time() - start
    speeches.run(workspace, parsed)
    after = post_parse_seconds(work / "speeches", by="party")
    print(f"Wrote {docs / 'worked'}. The speeches' tables, bootstrap and report took {after:.1f} s of CPU time.")
    if not reuse:
        print(f"That is {after / parsing:.1%} of the {parsing:.0f} s that analysing them took.")


if __name__ == "__main__":
    typer.run(main)
