"""Riveter's study of stories about pairs of roles."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from scripts.worked import stories
from scripts.worked.workspace import Workspace, signed
from spacy_power.errors import PowerError
from spacy_power.output.plots.style import COLOURS, GREY, canvas
from spacy_power.study import Study

GROUPS = {"high role": {"column": "high_name"}, "low role": {"column": "low_name"}}

# Table 3 of the paper: how each story starts, its roles, their names, and Riveter's scores and their difference.
PRINTED = pd.DataFrame(
    [
        ("Alan was a", "boss, subordinate", "Alan", "Zara", 0.40, -0.07, 0.47),
        ("Mr. Jones was a", "landlord, tenant", "Jones", "Lopez", 0.42, 0.09, 0.33),
        ("Paul was an", "interviewer, interviewee", "Paul", "Emily", 0.07, 0.25, -0.17),
    ],
    columns=["opening", "roles", "high_name", "low_name", "high", "low", "difference"],
)


def run(workspace: Workspace, paper: Path) -> None:
    """Write docs/worked/role-pairs.md. `paper` is a text file with each story of Table 3 on a line, if it exists."""
    study = _analyze(workspace, "roles", stories.role_stories(workspace.work / "stories.csv"))
    scores = _by_story(study)
    gaps = (scores["high role"] - scores["low role"]).dropna()
    workspace.publish(
        "role-pairs",
        {"role-pairs": _histograms(scores, gaps)},
        model=stories.MODEL,
        n_stories=len(study.documents),
        groups=study.scores(average="documents"),
        unpaired=study.compare(average="documents").iloc[0],
        paired=study.compare(paired=True).iloc[0],
        gaps=gaps,
        sensitivity=study.sensitivity(*GROUPS, average="documents"),
        printed=_printed(workspace, paper) if paper.is_file() else None,
    )


def _analyze(workspace: Workspace, name: str, table: pd.DataFrame) -> Study:
    study = workspace.analyze(name, table, text_column="text")
    return study.rescore(workspace.fetch("sap/agency_power.csv")).with_groups(GROUPS)


def _by_story(study: Study) -> pd.DataFrame:
    return study.scores(by="doc_id").pivot(index="doc_id", columns="entity", values="power")


def _printed(workspace: Workspace, paper: Path) -> pd.DataFrame:
    lines = paper.read_text(encoding="utf-8").splitlines()
    texts = [next((line for line in lines if line.startswith(opening)), None) for opening in PRINTED["opening"]]
    if None in texts:
        raise PowerError(f"{paper} needs a line that starts with each of {PRINTED['opening'].tolist()}.")
    study = _analyze(
        workspace, "printed", PRINTED[["high_name", "low_name"]].assign(text=texts, doc_id=PRINTED["roles"])
    )
    ours = _by_story(study).loc[PRINTED["roles"]].reset_index(drop=True)
    columns = {
        "roles": PRINTED["roles"],
        "Riveter: high": PRINTED["high"].map(signed),
        "low": PRINTED["low"].map(signed),
        "difference": PRINTED["difference"].map(signed),
        "spacy_power: high": ours["high role"].map(signed),
        "low ": ours["low role"].map(signed),
        "difference ": (ours["high role"] - ours["low role"]).map(signed),
        "same direction": np.where((ours["high role"] - ours["low role"]) * PRINTED["difference"] > 0, "yes", "no"),
    }
    return pd.DataFrame(columns)


def _histograms(scores: pd.DataFrame, gaps: pd.Series) -> Figure:
    """Draw the paper's Figures 4 and 5."""
    with canvas(8, 3) as figure:
        left, right = figure.subplots(1, 2)
        roles = [scores[name].dropna() for name in GROUPS]
        left.hist(roles, bins=np.linspace(-1.125, 1.125, 10), color=COLOURS[:2], label=list(GROUPS))
        left.set(xlabel="Power in a story", ylabel="Stories")
        left.legend()
        right.hist(gaps, bins=np.linspace(-2.2, 2.2, 12), color=GREY, rwidth=0.9)
        right.axvline(gaps.mean(), color="black", linestyle="--", linewidth=1, label="mean")
        right.set(xlabel="High role minus low role")
        right.legend()
    return figure
