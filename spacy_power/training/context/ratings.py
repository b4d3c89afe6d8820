"""People's ratings of words, as sentences to learn from."""

from ast import literal_eval
from collections.abc import Iterator
from functools import partial

import pandas as pd
from spacy.language import Language

from spacy_power.assets import fetch
from spacy_power.connotation.in_context.participants import Participant
from spacy_power.connotation.lexica import load_lexicon
from spacy_power.frames.clauses import Clause
from spacy_power.frames.tree import read_tree
from spacy_power.training.context.examples import examples_of
from spacy_power.training.context.phrases import Scores, Sentence, inflect, sentence_examples
from spacy_power.training.context.records import Example

# The ratings that become a score of 1. Means seldom reach the ends of their scales, which are 4.3 and 3.
_FULL_POTENCY = 3.0
_FULL_AGENCY = 2.2
_ADJECTIVES = ("a", "s")
_RATING_WEIGHT = 0.5


def rating_examples(nlp: Language, data: str | None) -> Iterator[Example]:
    """Yield examples from the Sap lexicon, the acts of affect control theory, and BERTAgent's senses."""
    senses = pd.read_csv(fetch("bertagent/synsets-merged.csv", data)).query("TYPE == 'src0'")
    senses = senses.assign(
        pos=senses["id0"].str[-1],
        agency=(senses["MEAN"] / _FULL_AGENCY).clip(-1, 1),
        lemmas=senses["lemmas"].map(literal_eval),
        examples=senses["examples"].map(literal_eval),
    ).query("pos != 'r'")
    yield from sentence_examples(nlp, [*_sap(data), *_acts(data), *_rated_words(senses)])
    uses = senses.query("pos != 'n'").explode("examples").dropna(subset="examples")
    for doc, use in zip(nlp.pipe(uses["examples"]), uses.itertuples(), strict=True):
        labeller = partial(_label_use, use.lemmas, use.agency)
        yield from examples_of(read_tree(doc), labeller)


def _sap(data: str | None) -> Iterator[Sentence]:
    for verb, entry in load_lexicon("sap", data).entries.items():
        scores = {f"sap_{name}": pair.agent for name, pair in entry.items() if pair.agent is not None}
        yield Sentence(f"They {inflect(verb, 'VBD')} Maria.", scores)


def _acts(data: str | None) -> Iterator[Sentence]:
    for act in pd.read_csv(fetch("act/behaviors.csv", data)).itertuples():
        phrase = inflect(act.term.replace("_", " "), "VBD")
        yield Sentence(f"They {phrase} Maria.", {"act_potency": act.P / _FULL_POTENCY})


def _rated_words(senses: pd.DataFrame) -> Iterator[Sentence]:
    """A word's rating is the mean of its senses'. An adjective's is the very agency that the models are to give."""
    words = senses.query("pos != 'n'").explode("lemmas")
    for (word, is_adjective), agency in (
        words.groupby(["lemmas", words["pos"].isin(_ADJECTIVES)])["agency"].mean().items()
    ):
        if is_adjective:
            yield Sentence(f"They are {word}.", {"agency": agency, "bertagent_agency": agency}, weight=_RATING_WEIGHT)
        else:
            yield Sentence(f"They {inflect(word, 'VBD')}.", {"bertagent_agency": agency})


def _label_use(lemmas: list[str], agency: float, clause: Clause, participant: Participant) -> Scores | None:
    is_rated = clause.predicate in lemmas or clause.verb.lemma in lemmas
    return {"bertagent_agency": agency} if is_rated and participant.role == "agent" and not clause.negated else None
