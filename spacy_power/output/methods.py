"""A methods paragraph, written from a study's manifest."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from spacy_power.analysis import scorer_settings
from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.analysis.groups import Group
from spacy_power.analysis.linked import PASSAGE_TOKENS
from spacy_power.analysis.references import PROBING, RIVETER, SAP, SPACY, Reference, cite_lexicon, cited_in
from spacy_power.analysis.stats.estimates import MIN_EVENTS, MIN_UNITS
from spacy_power.analysis.stats.method import Method
from spacy_power.phrasing import counted

_COREFERENCE = {
    "fast": "with the fast coreference model",
    "transformer": "with the transformer coreference model",
    "none": "by their names alone, without coreference",
}


def paragraph(filtered: FilteredStudy, method: Method) -> str:
    """Say how the scores were made, in enough detail to make them again."""
    manifest = filtered.linked.stored.manifest
    return " ".join([*_corpus(filtered), *_scoring(manifest), *_choices(filtered), *_statistics(method)])


def references(filtered: FilteredStudy) -> list[Reference]:
    """Return this package, and the works that the paragraph cites."""
    version = filtered.linked.stored.manifest["versions"].get("spacy_power", "unknown")
    return cited_in(paragraph(filtered, Method()), version)


def _corpus(filtered: FilteredStudy) -> Iterator[str]:
    manifest, documents = filtered.linked.stored.manifest, filtered.linked.documents
    versions, parser = manifest["versions"], manifest["parser"]
    size = f"{counted(len(documents), 'document')} ({counted(int(documents['n_tokens'].sum()), 'token')})"
    yield f"We analysed {size} with {_versioned('spacy_power', versions.get('spacy_power'))}."
    if left := [f"{len(manifest[why]):,} {why}" for why in ("empty", "failed") if manifest[why]]:
        yield f"Documents that gave no result: {' and '.join(left)}."
    model = _versioned(parser.get("name") or "an unnamed pipeline", parser.get("version"))
    yield f"Texts were parsed by {model} in {_versioned('spaCy', versions.get('spacy'))} ({SPACY.cited_as})."
    linking = _COREFERENCE.get(manifest["components"].get("entity_power", {}).get("coref"))
    yield f"Mentions were linked into entities{f' {linking}' if linking else ''}, and names merged across documents."


def _scoring(manifest: Mapping[str, Any]) -> Iterator[str]:
    used, rules = scorer_settings.connotation(manifest), scorer_settings.frame_rules(manifest)
    yield (
        "Each entity was credited with the verbs of which it is the agent or the theme, and scored by their "
        f"connotation frames ({SAP.cited_as}; {RIVETER.cited_as}): a verb gives power (+1) to one side and takes it "
        "(-1) from the other, or leaves them equal (0), and gives its agent high (+1), neutral (0) or low (-1) agency."
    )
    lexica = [cite_lexicon(each) for each in used.get("lexica", [])]
    if lexica:
        others = "" if used["predict"] else ", and other verbs left unscored"
        yield f"Verbs were labelled by {' and '.join(lexica)}{others}."
    if head := used.get("head"):
        where = "in its sentence" if used["mode"] == "context" else "out of context"
        yield (
            f"Each {'other ' if lexica else ''}verb was labelled {where} by a language model trained on rated verbs "
            f"with prompts ({PROBING.cited_as}; head {head['checksum'][:12]})."
        )
    theme = "only for verbs with a theme" if rules["require_theme"] else "for verbs with or without a theme"
    yield f"Power was scored {theme}, and negated verbs were {'scored' if rules['score_negated'] else 'left unscored'}."


def _choices(filtered: FilteredStudy) -> Iterator[str]:
    settings = filtered.settings
    yield from settings.rescoring.steps
    if settings.groups:
        yield f"Groups held the entities that met these definitions: {'; '.join(map(_definition, settings.groups))}."
    if settings.filters:
        conditions = " and ".join(f"`{text}`" for text in settings.filters)
        kept = f"{len(filtered.events):,} of {len(filtered.unfiltered):,}"
        yield f"We kept the events for which {conditions} held: {kept}."
    else:
        yield f"This gave {counted(len(filtered.events), 'event')}, hypothetical and quoted ones included."


def _definition(group: Group) -> str:
    return f"{group.name} ({describe(group)})"


def describe(group: Group) -> str:
    """Write a group's conditions on one line."""
    parts = group.to_dict().items()
    return "; ".join(f"{key}: {', '.join(value) if isinstance(value, tuple) else value}" for key, value in parts)


def _statistics(method: Method) -> Iterator[str]:
    mean = "the mean of its scored events" if method.average == "pooled" else "the mean of its means in each document"
    yield f"The score of an entity or group is {mean}."
    if method.min_mentions_per_document:
        yield f"Only documents that mention it at least {counted(method.min_mentions_per_document, 'time')} count."
    passages = f"passages of {PASSAGE_TOKENS} tokens"
    units = {"auto": f"documents (or of {passages}, within a single document)", "document": "documents"}
    yield (
        f"The 95% intervals are Wilson intervals at the effective sample size given by {method.samples:,} bootstrap "
        f"samples of {units.get(method.unit, passages)}, with seed {method.seed}. Differences were tested by "
        "combining two such intervals, with Holm's correction for multiple comparisons. Scores from fewer than "
        f"{MIN_EVENTS} events or {MIN_UNITS} documents or passages were neither tested nor ranked."
    )


def _versioned(name: str, version: str | None) -> str:
    return f"{name} {version}" if version else name
