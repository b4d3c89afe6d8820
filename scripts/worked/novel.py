"""Riveter's study of gender in Pride and Prejudice."""

import numpy as np
import pandas as pd

from scripts.worked.workspace import Workspace
from spacy_power.analysis.linked import PASSAGE_TOKENS
from spacy_power.analysis.stats.estimates import difference, estimate
from spacy_power.study import Study

PRONOUNS = ["she", "he"]


def run(workspace: Workspace) -> None:
    """Write docs/worked/pride-and-prejudice.md."""
    novel = workspace.analyze("novel", workspace.fetch("corpora/novels/pride_and_prejudice.txt"))
    study = novel.rescore(workspace.fetch("sap/agency_power.csv")).with_groups("pronouns")
    people = study.scores("entities").query("kind == 'person'")
    cast = people.nlargest(12, "n_power")["entity"].tolist()
    # The paper counts pronouns themselves, and the lexicon's verbs alone.
    strict = study.rescore(workspace.fetch("sap/agency_power.csv"), predict=False).filter("form == 'PRONOUN'")
    low = {name: strict.verbs([name]).query("score < 0").reset_index(drop=True) for name in PRONOUNS}
    figures = {
        "novel-characters": study.plot.scores(cast),
        "novel-verbs": strict.plot.verbs(PRONOUNS, n=8),
        "novel-pairs": study.plot.pairs(cast[:7]),
        "novel-arcs": study.plot.arcs(cast[:2], segments=6),
    }
    hear = low["she"].query("predicate == 'hear' and role == 'agent'")
    workspace.publish(
        "pride-and-prejudice",
        figures,
        cast=study.scores(cast).sort_values("power", ascending=False),
        groups=study.scores([*PRONOUNS, "they"]),
        power=study.compare(*PRONOUNS).iloc[0],
        agency=study.compare(*PRONOUNS, dimension="agency").iloc[0],
        power_in_context=study.compare(*PRONOUNS, dimension="power_in_context").iloc[0],
        agency_in_context=study.compare(*PRONOUNS, dimension="agency_in_context").iloc[0],
        strict=strict.scores(PRONOUNS).set_index("entity"),
        low_rate=_low_rate(strict),
        low=low,
        hear_rank=hear.index[0] + 1 if len(hear) else None,
        hear={name: verbs.query("predicate == 'hear' and role == 'agent'")["n"].sum() for name, verbs in low.items()},
        sensitivity=study.sensitivity(*PRONOUNS),
    )


def _low_rate(study: Study) -> pd.Series:
    """Compare the shares of low-power roles, as scores of +1 for such a role and -1 for any other."""
    sides = []
    for name in PRONOUNS:
        events = study.sentences(name).dropna(subset="power")
        passages = (events["position"] * study.documents["n_tokens"][0]).round() // PASSAGE_TOKENS
        sides.append(estimate(np.where(events["power"] < 0, 1.0, -1.0), passages.to_numpy()))
    low, high, p = difference(*sides)
    return pd.Series({"difference": (sides[0].mean - sides[1].mean) / 2, "low": low / 2, "high": high / 2, "p": p})
