"""The command `verbs`."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from spacy_power.cli.options import Csv, Lexicon
from spacy_power.cli.studies import show

if TYPE_CHECKING:
    pass


def verbs(
    words: Annotated[list[str], Argument(metavar="VERB...", help='Verbs, such as arrest or "bow to".')],
    lexicon: Lexicon = None,
    head: Annotated[str | None, Option(metavar="DIR", help="A trained head, instead of the bundled one.")] = None,
    csv: Csv = None,
) -> None:
    """Show the scores that verbs give their agent."""
    import pandas as pd

    from spacy_power.connotation.scorer import Scorer
    from spacy_power.connotation.spelling import lemma

    scorer = Scorer(head=head, lexicon=lexicon)
    rows = []
    for word, score in zip(words, scorer.score_predicates([lemma(word) for word in words]), strict=True):
        row: dict[str, Any] = {"verb": word, "predicate": score.predicate, "source": score.source or "unscored"}
        for name, roles in score.scores.items():
            row |= {name: roles.agent, f"confidence_{name}": score.confidence.get(name)}
        rows.append(row)
    show(pd.DataFrame(rows), csv)
