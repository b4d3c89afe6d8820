"""Fit the model of whether an event happened to people's ratings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import srsly
import typer
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from spacy_power.assets import fetch
from spacy_power.frames.factuality.modality import is_asked, settled_reality
from spacy_power.frames.factuality.model import BUNDLED, features_of
from spacy_power.frames.factuality.negation import is_negated
from spacy_power.frames.tree import Tree, read_tree
from spacy_power.frames.verbs import verb_roles
from spacy_power.pipeline.loading import load_parser
from spacy_power.training.metrics.ewt import GoldSentence, read_ewt

_RAREST_FEATURE = 3
_INVERSE_PENALTY = 0.15
_DECIMALS = 3


class Rating(NamedTuple):
    """One person's judgement of one verb."""

    features: list[str]
    happened: bool


def ratings_of(tree: Tree, sentence: GoldSentence) -> Iterator[Rating]:
    """Yield the ratings of the verbs that the rules leave open."""
    votes = {sentence.words[position].offset: found for position, found in sentence.ratings.items()}
    for verb in verb_roles(tree):
        if verb.start not in votes or is_asked(tree, verb):
            continue
        if settled_reality(verb, is_negated(tree, verb)) is None:
            features = features_of(verb)
            yield from (Rating(features, happened) for happened in votes[verb.start])


def fit_weights(ratings: Sequence[Rating]) -> dict[str, float]:
    """Return the weight of each feature."""
    counts = Counter(name for rating in ratings for name in rating.features)
    vectorizer = DictVectorizer()
    rows = [Counter(name for name in rating.features if counts[name] >= _RAREST_FEATURE) for rating in ratings]
    model = LogisticRegression(C=_INVERSE_PENALTY, fit_intercept=False, max_iter=1000)
    model.fit(vectorizer.fit_transform(rows), [rating.happened for rating in ratings])
    return dict(zip(vectorizer.feature_names_, model.coef_[0].round(_DECIMALS).tolist(), strict=True))


def main(data: str = "", parser: str = "en_core_web_sm", output: Path = BUNDLED) -> None:
    """Train on the parser's own parses of the training split, so that the model learns its mistakes."""
    sentences = [sentence for sentence in read_ewt(fetch("ewt", data), "train") if sentence.ratings]
    parsed = load_parser(parser).pipe(((s.text, s) for s in sentences), as_tuples=True, batch_size=32)
    ratings = [rating for doc, sentence in parsed for rating in ratings_of(read_tree(doc), sentence)]
    srsly.write_gzip_json(output, fit_weights(ratings))
    typer.echo(f"Learned from {len(ratings):,} ratings.")


if __name__ == "__main__":
    typer.run(main)
