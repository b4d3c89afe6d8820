"""Each published figure: which scorer runs on which data."""

import csv
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from spacy.language import Language

from spacy_power.assets import fetch
from spacy_power.connotation.scores import UNSCORED
from spacy_power.corpus.cleaning import clean
from spacy_power.pipeline.loading import load_parser
from spacy_power.training.coref.gold import read_litbank
from spacy_power.training.metrics.attribution import attribution, attribution_baselines
from spacy_power.training.metrics.books import answered_scores, book_baseline, book_scores
from spacy_power.training.metrics.cases import cases_held, signs_held
from spacy_power.training.metrics.happened import happened_scores
from spacy_power.training.metrics.litbank import litbank_scores
from spacy_power.training.metrics.nouns import noun_scores
from spacy_power.training.metrics.obituaries import subject_scores
from spacy_power.training.metrics.pronouns import gap_scores, object_her, swap_test, winobias_scores
from spacy_power.training.metrics.roles import roles_scores

Figures = dict[str, float]


@dataclass
class Bench:
    """What is measured, and where the data is.

    Attributes:
        model: The parser.
        coref: The resolver.
        data: A local folder of the public data, or "".
        cases: A file of small texts with known answers. The other files of cases are beside it.
    """

    model: str
    coref: str
    data: str
    cases: Path

    def pipeline(self, *, entities: bool = False, **settings: Any) -> Language:
        """Return a new pipeline with both components, given the settings of `power_connotation`."""
        nlp = load_parser(self.model, entities=entities)
        nlp.add_pipe("power_connotation", config=settings)
        nlp.add_pipe("entity_power", config={"coref": self.coref})
        return nlp

    @cached_property
    def nlp(self) -> Language:
        """The pipeline with the bundled head alone, and the verbs that the gold data marks."""
        return self.pipeline(triggers="verbs", in_context="none")

    def path(self, name: str) -> Path:
        """Return a file or folder of the public data."""
        return fetch(name, self.data)


def roles(bench: Bench) -> Figures:
    """F1 of agents and themes against PropBank."""
    return roles_scores(bench.nlp, bench.path("propbank/en_ewt-up-dev.conllu"))


def nouns(bench: Bench) -> Figures:
    """F1 of the people who are the agents and themes of nouns, against PropBank."""
    return noun_scores(bench.pipeline(entities=True, in_context="none"), bench.path("ewt"))


def happened(bench: Bench) -> Figures:
    """Whether a verb's event happened, against people's ratings."""
    return happened_scores(bench.nlp, bench.path("ewt"))


def credits(bench: Bench) -> Figures:
    """F1 of crediting roles to the right entity in GUM, and the share of the misses that each step causes."""
    counts, errors = attribution(bench.nlp, bench.path("gum/dev"))
    return {"attribution_f1": counts.f1} | {f"missed_by_{k}": 100 * n / errors.total() for k, n in errors.most_common()}


def cases(bench: Bench) -> Figures:
    """The share of the cases that hold, without and with the Sap lexicon."""
    with_sap = bench.pipeline(triggers="verbs", lexicon=str(bench.path("sap/agency_power.csv")))
    return {
        "cases_head": cases_held(bench.nlp, bench.cases),
        "cases_sap": cases_held(with_sap, bench.cases),
        "identity_cases": cases_held(with_sap, bench.cases.with_name("identity_cases.jsonl")),
    }


def hard_cases(bench: Bench) -> Figures:
    """The share that hold of the cases of awkward wordings, and of those of the sign of someone's power."""
    with_sap = bench.pipeline(lexicon=str(bench.path("sap/agency_power.csv")))
    return {
        "reported_cases": cases_held(with_sap, bench.cases.with_name("reported_cases.jsonl")),
        "sign_cases": signs_held(with_sap, bench.cases.with_name("sign_cases.tsv")),
    }


def her(bench: Bench) -> Figures:
    """How often an object "her" is taken for a possessive, in LitBank's held-out excerpts."""
    excerpts = (gold.text for split in ("dev", "test") for gold in read_litbank(bench.path("litbank"), split))
    return object_her(load_parser(bench.model, entities=False), excerpts)


def coverage(bench: Bench) -> Figures:
    """The share of the frames with a theme in the news whose predicate has a score, copulas and "have" aside."""
    with bench.path("corpora/wikinews_2019.csv").open(encoding="utf-8", newline="") as file:
        docs = bench.nlp.pipe((row["text"] for row in csv.DictReader(file)), batch_size=4, disable=["entity_power"])
        predicates = [
            f.predicate for doc in docs for f in doc._.power_frames if f.themes and f.predicate not in UNSCORED
        ]
    scores = bench.nlp.get_pipe("power_connotation").score_predicates(predicates)  # type: ignore[attr-defined]
    return {"coverage": 100 * sum(score.power is not None for score in scores) / len(scores)}


def gap(bench: Bench) -> Figures:
    """Pronoun links in GAP's validation set."""
    return gap_scores(bench.nlp, bench.path("gap/gap-validation.tsv"))


def winobias(bench: Bench) -> Figures:
    """Pronoun links for and against occupational stereotypes."""
    return winobias_scores(bench.nlp, bench.path("winobias"))


def litbank(bench: Bench) -> Figures:
    """Clusters and speakers in LitBank's test split."""
    return litbank_scores(bench.nlp, bench.path("litbank"))


def gender_swap(bench: Bench) -> Figures:
    """The gap in power between "she" and "he" in LitBank's held-out excerpts and a novel, and in swapped copies."""
    excerpts = [gold.text for split in ("dev", "test") for gold in read_litbank(bench.path("litbank"), split)]
    novel = clean(bench.path("corpora/novels/pride_and_prejudice.txt").read_text(encoding="utf-8")).text
    return swap_test(bench.nlp, [*excerpts, *re.split(r"(?i)chapter [IVXL]+\b", novel)])


def books(bench: Bench) -> Figures:
    """Names, speakers and other pronouns in whole novels."""
    return _prefixed("books", book_scores(bench.nlp, bench.path("pdnc/dev")))


def books_with_cast(bench: Bench) -> Figures:
    """The same, given the characters' names, aliases and pronouns."""
    return _prefixed("cast", book_scores(bench.nlp, bench.path("pdnc/dev"), with_cast=True))


def books_answered(bench: Bench) -> Figures:
    """The same, once the first twenty doubts of each novel are answered."""
    return _prefixed("answered", answered_scores(bench.nlp, bench.path("pdnc/dev")))


def obituaries(bench: Bench) -> Figures:
    """Whether an obituary's main entity bears its subject's name."""
    return subject_scores(bench.nlp, bench.path("corpora/obituaries"))


def baselines(bench: Bench) -> Figures:
    """The baselines of `credits` and `books`, which use none of our components."""
    of_credits = attribution_baselines(load_parser(bench.model), bench.path("gum/dev"))
    return of_credits | _prefixed("books_baseline", book_baseline(bench.path("pdnc/dev")))


def _prefixed(prefix: str, figures: Figures) -> Figures:
    return {f"{prefix}_{name}": value for name, value in figures.items()}


_OF_EVENTS = (roles, nouns, happened, her, coverage, hard_cases)
_OF_PEOPLE = (credits, cases, gap, winobias, litbank, gender_swap, books, books_with_cast, books_answered, obituaries)
MEASURES = {measure.__name__: measure for measure in (*_OF_EVENTS, *_OF_PEOPLE, baselines)}
