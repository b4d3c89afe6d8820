"""The probing paper's study of immigration, on the State of the Union speeches."""

import pandas as pd

from scripts.worked.workspace import Workspace
from spacy_power.analysis.stats.method import Options
from spacy_power.study import Study

GROUPS = {
    "immigrants": ["immigrant", "migrant", "refugee", "alien", "asylum seeker", "dreamer", "newcomer"],
    "immigration services": {
        "words": ["ICE", "INS", "border patrol", "border guard", "Homeland Security"],
        "regex": [r"\b(ice|border|patrol|immigration|customs|homeland security) (agent|officer|official|service)"],
    },
    "Congress": ["Congress"],
    "workers": ["worker", "employee"],
}
PARTIES = {"d": "Democratic", "r": "Republican"}
MIGRATION = ["immigrants", "immigration services"]
BROADER = ["Congress", "workers"]
# A decade has about ten speeches, too few to resample.
BY_DECADE: Options = {"average": "documents", "unit": "passage"}


def analyze(workspace: Workspace) -> Study:
    """Parse the speeches, whose file names give the year and the party."""
    folder = workspace.fetch("corpora/sotu")
    files = sorted(folder.glob("*.txt"))
    metadata = pd.DataFrame(
        [(file.name, int(file.name[:4]), PARTIES[file.stem[-1]]) for file in files], columns=["file", "year", "party"]
    )
    return workspace.analyze("speeches", folder, metadata=metadata)


def run(workspace: Workspace, speeches: Study) -> None:
    """Write docs/worked/immigration.md, and the speeches' report into the work folder."""
    study = speeches.with_groups(GROUPS)
    study.save(workspace.work / "speeches")
    study.export(workspace.work / "speeches", by="party")
    study = study.rescore(workspace.fetch("sap/agency_power.csv"))  # The paper's score is the verb label.
    figures = {
        "speeches-party": study.plot.scores(by="party", average="documents"),
        "speeches-decades": study.plot.timeline("year:decade", BROADER, **BY_DECADE),
    }
    z_tests = {name: study.z_tests(name, by="year:decade") for name in ("immigrants", "Congress")}
    workspace.publish(
        "immigration",
        figures,
        years=study.documents["year"],
        overall=study.scores(average="documents"),
        as_paper=study.scores(MIGRATION, average="documents", min_mentions_per_document=4),
        between=study.compare(*MIGRATION, average="documents").iloc[0],
        by_party=pd.concat(study.compare(name, by="party", average="documents") for name in GROUPS).drop(
            columns="p_holm"
        ),
        by_decade=study.scores("immigrants", by="year:decade", **BY_DECADE).query("n_power > 0"),
        z_tests=z_tests,
        z_grid=_grid(z_tests["Congress"]),
        clustered=study.compare("Congress", by="year:decade", unit="passage"),
        verbs=study.verbs("immigrants"),
    )


def _grid(tests: pd.DataFrame) -> pd.DataFrame:
    """Lay z-tests out as the paper's Table 4 does."""
    marks = tests.assign(mark=tests["mark"].replace({"*": r"\*", "too little data": "?"}))
    both = pd.concat([marks, marks.rename(columns={"a": "b", "b": "a"})])
    return both.pivot(index="a", columns="b", values="mark").rename_axis("decade").reset_index()
