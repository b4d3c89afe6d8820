"""Build the pipeline that a study runs, and describe it for the manifest."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, cast

import spacy
import srsly
from spacy.language import Language
from thinc.api import ConfigValidationError

from spacy_power import __version__
from spacy_power.errors import PowerError
from spacy_power.pipeline.connotation import in_context_scorer
from spacy_power.pipeline.loading import load_parser
from spacy_power.pipeline.reading import stock_recogniser
from spacy_power.run.study_options import DocumentOptions, StudyOptions

DEFAULT_MODEL = "en_core_web_sm"
COMPONENTS = ("power_connotation", "entity_power")
_WITHOUT_ENTITIES = {
    *("tok2vec", "transformer", "curated_transformer", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"),
    *("ner", "entity_ruler", "span_ruler", "power_coref", *COMPONENTS),
}
_OPTIONS_KEY = "spacy_power_documents"

Settings = Mapping[str, Mapping[str, Any]]


def factory(nlp: Language, name: str) -> str:
    """Return the factory of a component, which the user may have named otherwise."""
    return nlp.get_pipe_meta(name).factory


def build_pipeline(
    nlp: Language | str | Path | None,
    settings: Settings | None = None,
    options: StudyOptions | None = None,
    *,
    gpu: bool = False,
) -> Language:
    """Load or copy a pipeline, and add whichever of our components it lacks.

    Args:
        nlp: A pipeline, which is left as it is, or a name or path.
        settings: Each component's settings, by its factory's name.
        options: Those of `analyze`, which win over the components' own.
        gpu: Whether to load onto the GPU. That is a setting of the whole process, so only the command line uses it.
    """
    settings = settings or {}
    if unknown := sorted(set(settings) - set(COMPONENTS)):
        raise PowerError(f"There are no settings for {unknown[0]!r}. The components are {' and '.join(COMPONENTS)}.")
    if gpu and not spacy.prefer_gpu():
        raise PowerError("--gpu needs a GPU and CuPy, and spaCy finds none. See https://spacy.io/usage#gpu.")
    if isinstance(nlp, Language):
        own = srsly.pickle_loads(srsly.pickle_dumps(nlp))
    else:
        own = load_parser(str(nlp or DEFAULT_MODEL), entities=nlp not in (None, DEFAULT_MODEL))
    # The reader finds the names, so spaCy's recogniser runs only where a component of the user's may want it.
    if (recogniser := stock_recogniser(own)) and {factory(own, name) for name in own.pipe_names} <= _WITHOUT_ENTITIES:
        own.remove_pipe(recogniser)
    present = _ours(own)
    # A power_connotation that is added here takes over from entity_power, and keeps its triggers.
    triggers = settings.get("entity_power", {}).get("triggers", "all")
    if "entity_power" in present:
        triggers = cast(Any, own.get_pipe(present["entity_power"])).connotation.triggers
    for component in COMPONENTS:
        config = dict(settings.get(component, {}))
        if component in present and config:
            raise PowerError(
                f"The pipeline already has {component}, so {next(iter(config))!r} cannot be set. "
                "Leave the setting out, or give a pipeline without that component."
            )
        if component not in present:
            config = {"triggers": triggers, **config} if component == "power_connotation" else config
            try:
                added: Any = own.add_pipe(component, config=config, before=present.get("entity_power"))
            except ConfigValidationError as error:
                raise PowerError(f"The settings of {component} are wrong: {str(error).strip()}") from None
            if present:  # A saved pipeline's reader serves both.
                added.read = cast(Any, own.get_pipe(next(iter(present.values())))).read
    _apply(options or StudyOptions(), own)
    # A pipeline that cannot work should say so now and once, not for each document.
    entity_power: Any = own.get_pipe(_ours(own)["entity_power"])
    members, entity_power.cast = entity_power.cast, ()  # Its filters need a document of the corpus.
    own("The officer thanked Maria, and she smiled.")
    entity_power.cast = members
    return own


def document_options(nlp: Language) -> DocumentOptions:
    """Return the options that `build_pipeline` was given. They travel to the workers with the pipeline."""
    return DocumentOptions(**nlp.meta[_OPTIONS_KEY])


def _apply(options: StudyOptions, nlp: Language) -> None:
    nlp.meta[_OPTIONS_KEY] = asdict(options.documents)
    ours: dict[str, Any] = {component: nlp.get_pipe(name) for component, name in _ours(nlp).items()}
    connotation, entity_power = ours["power_connotation"], ours["entity_power"]
    if options.in_context:
        connotation.in_context = in_context_scorer(options.in_context, connotation.scorer.encoder)
    connotation.triggers = options.triggers or connotation.triggers
    entity_power.people_words |= {word.lower() for word in options.people_words}
    if options.cast and entity_power.cast:
        raise PowerError("The pipeline's entity_power has a cast already. Give the cast in one place.")
    entity_power.cast = options.cast or entity_power.cast


def describe_pipeline(nlp: Language) -> dict[str, Any]:
    """Return the manifest's entries for everything but the input that the results depend on."""
    ours: dict[str, Any] = {component: nlp.get_pipe(name) for component, name in _ours(nlp).items()}
    others = [(name, pipe) for name, pipe in nlp.pipeline if factory(nlp, name) not in COMPONENTS]
    digest = hashlib.sha256()
    for part in (nlp.tokenizer, *(pipe for _, pipe in others)):
        if hasattr(part, "to_bytes"):
            digest.update(part.to_bytes(exclude=["vocab"]))
    description = {
        "dimensions": list(ours["power_connotation"].dimensions),
        "versions": versions(),
        "parser": {
            "name": f"{nlp.meta['lang']}_{nlp.meta['name']}",
            "version": nlp.meta["version"],
            "pipes": [name for name, _ in others],
            "checksum": digest.hexdigest()[:16],
        },
        "components": {
            **{component: ours[component].describe() for component in COMPONENTS},
            "analyze": nlp.meta[_OPTIONS_KEY],
        },
    }
    # As it will be read back, so that a tuple and a list do not count as a change of settings.
    return json.loads(json.dumps(description, default=str))


def versions() -> dict[str, str]:
    """Return the versions of the code that the results depend on."""
    return {"spacy_power": __version__, "spacy": spacy.__version__}


def _ours(nlp: Language) -> dict[str, str]:
    return {factory(nlp, name): name for name in nlp.pipe_names if factory(nlp, name) in COMPONENTS}
