"""The spaCy factories. spaCy imports this module for every pipeline, so each imports its component when called."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from spacy.language import Language
from spacy.util import registry
from thinc.api import Model

import spacy_power.pipeline.doc.extensions  # noqa: F401
from spacy_power.errors import PowerError
from spacy_power.pipeline.loading import require_english

if TYPE_CHECKING:
    from spacy_power.pipeline.connotation import PowerConnotation
    from spacy_power.pipeline.coref import PowerCoref
    from spacy_power.pipeline.coref_corpus import CorefCorpus
    from spacy_power.pipeline.entity_power import EntityPower

_PARSE = ["token.dep", "token.head", "token.lemma", "token.pos", "token.tag"]


@Language.factory(
    "power_connotation",
    requires=_PARSE,
    assigns=["doc._.power_frames"],
    default_config={
        "head": None,
        "mode": "table",
        "lexicon": None,
        "predict": True,
        "require_theme": True,
        "negated": "skip",
        "encoder": None,
        "in_context": "fast",
        "triggers": "all",
        "finder": {"@misc": "spacy_power.FrameFinder.v1"},
    },
)
def make_power_connotation(
    nlp: Language,
    name: str,
    head: str | None,
    mode: Literal["table", "live", "context"],
    lexicon: str | list[str] | None,
    predict: bool,
    require_theme: bool,
    negated: Literal["skip", "score"],
    encoder: str | None,
    in_context: str,
    triggers: Literal["verbs", "all"],
    finder: Callable[..., Any],
) -> "PowerConnotation":
    """Build the component that finds frames and scores them."""
    from spacy_power.connotation.scorer import Scorer
    from spacy_power.pipeline.connotation import PowerConnotation, in_context_scorer
    from spacy_power.pipeline.reading import TreeReader

    require_english(nlp)
    scorer = Scorer(head=head, mode=mode, lexicon=lexicon, predict=predict, encoder=encoder)
    return PowerConnotation(
        TreeReader(nlp),
        scorer,
        in_context_scorer(in_context, encoder),
        finder=finder,
        triggers=triggers,
        require_theme=require_theme,
        negated=negated,
    )


@Language.factory(
    "entity_power",
    requires=_PARSE,
    assigns=["doc._.entity_power", "doc._.power_frames"],
    default_config={
        "coref": "fast",
        "clusters_prefix": "coref_clusters",
        "kinds": ["person", "group", "organization"],
        "people_words": [],
        "encoder": None,
        "cast": None,
        "triggers": "all",
    },
)
def make_entity_power(
    nlp: Language,
    name: str,
    coref: Literal["fast", "transformer", "none"],
    clusters_prefix: str,
    kinds: list[str],
    people_words: list[str],
    encoder: str | None,
    cast: Any,
    triggers: Literal["verbs", "all"],
) -> "EntityPower":
    """Build the component that finds entities and credits them with frames."""
    from spacy_power.pipeline.entity_power import EntityPower
    from spacy_power.pipeline.reading import TreeReader

    require_english(nlp)
    read = TreeReader(nlp)
    if triggers == "verbs" and any(pipe.triggers != triggers for pipe in read.pipes("power_connotation")):
        raise PowerError('The pipeline\'s power_connotation finds the events, so give triggers="verbs" to that.')
    return EntityPower(
        read,
        coref=coref,
        clusters_prefix=clusters_prefix,
        kinds=kinds,
        people_words=people_words,
        encoder=encoder,
        cast=cast,
        triggers=triggers,
    )


@Language.factory(
    "power_coref",
    requires=_PARSE,
    assigns=["doc.spans"],
    default_config={
        "model": {"@architectures": "spacy_power.Resolver.v1"},
        "weights": "fast",
        "clusters_prefix": "coref_clusters",
        "encoder": None,
    },
    default_score_weights={"coref_link_acc": 1.0},
)
def make_power_coref(
    nlp: Language, name: str, model: Model, weights: str | None, clusters_prefix: str, encoder: str | None
) -> "PowerCoref":
    """Build the trainable resolver."""
    from spacy_power.pipeline.coref import PowerCoref

    require_english(nlp)
    return PowerCoref(nlp, model, name, weights=weights, clusters_prefix=clusters_prefix, encoder=encoder)


@registry.misc("spacy_power.FrameFinder.v1")
def make_frame_finder() -> Callable[..., Any]:
    """Return the built-in finder of verbs and their arguments."""
    from spacy_power.frames.clauses import find_clauses

    return find_clauses


@registry.architectures("spacy_power.Resolver.v1")
def build_resolver(
    width: int = 64,
    encoder: str | None = None,
    revision: str | None = None,
    layers: int | None = None,
    features: str = "spacy_power.CorefFeatures.v2",
) -> Model:
    """Build the resolver's network; see `build_network`. An encoder is named only by an older saved pipeline."""
    from spacy_power.entities.ranker.network import build_network

    model = build_network(width, features)
    model.attrs["encoder"] = encoder
    return model


@registry.readers("spacy_power.CorefCorpus.v1")
def make_coref_corpus(path: Path | None, parser: str = "en_core_web_sm") -> "CorefCorpus":
    """Build the reader of the resolver's training data."""
    from spacy_power.pipeline.coref_corpus import CorefCorpus

    return CorefCorpus(None if path is None else Path(path), parser)
