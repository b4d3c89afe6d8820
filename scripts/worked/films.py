"""Sap et al.'s study of women and men in films, on Wikipedia's plots."""

from scripts.worked.workspace import Workspace

GROUPS = {"women": {"pronouns": "she"}, "men": {"pronouns": "he"}}
DIMENSIONS = ["power", "power_in_context", "agency", "agency_in_context"]
CONTROLS = {
    "none": [],
    "film": ["doc_id"],
    "film, prominence": ["doc_id", "n_mentions:category"],
    "film, prominence, role": ["doc_id", "n_mentions:category", "role"],
}


def run(workspace: Workspace) -> None:
    """Write docs/worked/films.md."""
    study = workspace.analyze("films", workspace.fetch("corpora/plots")).with_groups(GROUPS)
    gaps = {
        dimension: {name: study.compare(dimension=dimension, controls=each).iloc[0] for name, each in CONTROLS.items()}
        for dimension in DIMENSIONS
    }
    workspace.publish(
        "films",
        {},
        n_plots=len(study.documents),
        groups=study.scores(),
        agent_share=study.compare(dimension="agent_share").iloc[0],
        gaps=gaps,
        parts={dimension: study.decompose(*GROUPS, dimension=dimension) for dimension in DIMENSIONS},
        sensitivity={dimension: study.sensitivity(*GROUPS, dimension=dimension) for dimension in DIMENSIONS[:2]},
    )
