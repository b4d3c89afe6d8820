"""A methods paragraph, written from a study's manifest."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from spacy_power.analysis import scorer_settings
from spacy_power.analysis.columns import BY_VERB, NEUTRAL_BAND
from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.analysis.groups import Group
from spacy_power.analysis.linked import PASSAGE_TOKENS
from spacy_power.analysis.references import (
    CLUSTERS,
    CORRECTION,
    POWER_TUNING,
    PROBING,
    RIVETER,
    SAP,
    SPACY,
    Reference,
    cite_lexicon,
    cited_in,
)
from spacy_power.analysis.selection import Selection
from spacy_power.analysis.stats.adjustment import Adjustment
from spacy_power.analysis.stats.estimates import MIN_EVENTS, MIN_UNITS
from spacy_power.analysis.stats.method import Method
from spacy_power.files.cells import some
from spacy_power.phrasing import counted

_MATCHES = {
    "identified": "an entity counted if a word was its name or title, introduced it, or often stood for it",
    "described": "an entity counted if a word identified it, or was said of it as a fact",
    "mentions": "only the matching mentions counted, with the pronouns that stood for them",
    "any": "an entity counted if any of its mentions matched",
}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_MARKUP = re.compile(r"[\\`*\[\]<>&$~|#{}]|(?<![^\W_])_|_(?![^\W_])|(?<=:)/(?=/)|(?<=www)\.|@")


@dataclass(frozen=True)
class _Verbatim:
    """A user's own words, which are neither markup nor a citation. A filter is `code`."""

    text: str
    code: bool = False


_Sentence = str | tuple[str | _Verbatim, ...]


def paragraph(
    filtered: FilteredStudy, method: Method, adjustment: Adjustment | None = None, marks: pd.DataFrame | None = None
) -> str:
    """Say how the scores were made, in enough detail to make them again."""
    return "".join(map(_plain, _pieces(filtered, method, adjustment, marks)))


def markdown(filtered: FilteredStudy) -> str:
    """Write the paragraph for the default options so that a Markdown viewer shows users' text as it is."""
    return "".join(map(_escaped, _pieces(filtered, Method(), None, None)))


def references(
    filtered: FilteredStudy, adjustment: Adjustment | None = None, marks: pd.DataFrame | None = None
) -> list[Reference]:
    """Return this package, and the works that the paragraph cites."""
    version = filtered.linked.stored.manifest["versions"].get("spacy_power", "unknown")
    ours = (piece for piece in _pieces(filtered, Method(), adjustment, marks) if isinstance(piece, str))
    return cited_in(" ".join(ours), version)


def describe(group: Group) -> str:
    """Write a group's conditions on one line."""
    rules = (rule.to_dict().items() for rule in group.rules)
    return "; or ".join("; ".join(f"{key}: {_listed(value)}" for key, value in rule) for rule in rules)


def _listed(value: object) -> str:
    return ", ".join(value) if isinstance(value, tuple) else str(value)


def _pieces(
    filtered: FilteredStudy, method: Method, adjustment: Adjustment | None, marks: pd.DataFrame | None
) -> Iterator[str | _Verbatim]:
    manifest = filtered.linked.stored.manifest
    sentences = [
        *_corpus(filtered),
        *_people(filtered),
        *_scoring(manifest),
        *_choices(filtered),
        *_statistics(filtered, method),
    ]
    for number, sentence in enumerate([*sentences, *_adjustments(adjustment, marks)]):
        yield " " if number else ""
        yield from [sentence] if isinstance(sentence, str) else sentence


def _plain(piece: str | _Verbatim) -> str:
    if isinstance(piece, str):
        return _CONTROL.sub(" ", piece)
    return _plain(f"`{piece.text}`" if piece.code else piece.text)


def _escaped(piece: str | _Verbatim) -> str:
    if isinstance(piece, str) or not piece.code or "`" in piece.text:
        return _MARKUP.sub(r"\\\g<0>", _plain(piece))
    return _plain(piece)


def _corpus(filtered: FilteredStudy) -> Iterator[_Sentence]:
    manifest, documents = filtered.linked.stored.manifest, filtered.linked.documents
    versions, parser = manifest["versions"], manifest["parser"]
    size = f"{counted(len(documents), 'document')} ({counted(int(documents['n_tokens'].sum()), 'token')})"
    yield f"We analysed {size} with {_versioned('spacy_power', versions.get('spacy_power'))}."
    if "kept" in manifest["input"]:
        yield f"They are those of {manifest['input']['n_documents']:,} that a filter kept."
    if left := [f"{len(manifest[why]):,} {why}" for why in ("empty", "failed") if manifest[why]]:
        yield f"Documents that gave no result: {' and '.join(left)}."
    options = manifest["components"].get("analyze", {})
    if filtered.has_sections:
        by = (
            "their chapter headings"
            if options.get("sections", "auto") == "auto"
            else f"headings that match {options['sections']}"
        )
        apart = ", and each section was a document with people of its own" if options.get("split_sections") else ""
        yield f"Texts were divided into sections at {by}{apart}."
    model = _versioned(parser.get("name") or "an unnamed pipeline", parser.get("version"))
    yield f"Texts were parsed by {model} in {_versioned('spaCy', versions.get('spacy'))} ({SPACY.cited_as})."


def _people(filtered: FilteredStudy) -> Iterator[_Sentence]:
    components = filtered.manifest["components"]
    linker, options = components.get("entity_power", {}), components.get("analyze", {})
    if reader := scorer_settings.connotation(filtered.manifest).get("reader"):
        yield f"Events, roles and mentions were found by a fine-tuned encoder (reader {reader['checksum'][:12]})."
    linking = " by their names alone, without coreference" if linker.get("coref") == "none" else ""
    if not linking and (checksum := (linker.get("resolver") or {}).get("checksum")):
        linking = f" by a coreference model (resolver {checksum[:12]})"
    yield f"Mentions were linked into entities{linking}, and names merged across documents."
    if moves := filtered.settings.moves:
        mentions = {(doc_id, *place) for move in moves for doc_id, places in move.mentions.items() for place in places}
        rules, covered = counted(len(moves), "rule"), counted(len(mentions), "mention")
        yield f"We corrected who is who by {rules}, which covered {covered}."
    if cast := [member["name"] for member in linker.get("cast") or ()]:
        yield f"A cast of {counted(len(cast), 'member')} guided the linking: ", _Verbatim(some(cast, 10)), "."
    for option, whom in (
        ("subject_column", "the person whom each document is about"),
        ("speaker_column", 'each document\'s "I"'),
    ):
        if options.get(option):
            yield "The column ", _Verbatim(repr(options[option])), f" named {whom}."
    if words := linker.get("people_words"):
        yield "These nouns also counted as people: ", _Verbatim(", ".join(words)), "."


def _scoring(manifest: Mapping[str, Any]) -> Iterator[_Sentence]:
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
    if model := used.get("in_context"):
        yield (
            f"Each participant was also scored in context, from -1 to +1, by a model "
            f"({model['checksum'][:12]}), which read the sentence with the words for people hidden; in counts, a score "
            f"within {NEUTRAL_BAND} of zero was neutral."
        )
    if used.get("triggers") == "all":
        yield "Events that nouns and states name were included (triggers 'all'), and had the scores in context alone."
    else:
        yield "Only verbs counted as events (triggers 'verbs')."


def _choices(filtered: FilteredStudy) -> Iterator[_Sentence]:
    settings, groups = filtered.settings, filtered.membership.groups
    yield from settings.rescoring.steps
    for own in settings.own:
        yield (
            "The score ",
            _Verbatim(f"{own.name} came from {own.source}"),
            f", for {counted(len(own.table), 'event')}.",
        )
        if own.accuracy:
            ours, base = own.accuracy
            yield (
                f"On held-out {ours['held_out']} it correlated {ours['correlation']:.2f} with the marks, "
                f"and role alone {base['correlation']:.2f}."
            )
        yield from filter(None, [own.caveat])
    if groups:
        definitions = "; ".join(f"{group.name} ({describe(group)})" for group in groups)
        yield "Groups held the entities that met these definitions: ", _Verbatim(definitions), "."
    for match in dict.fromkeys(rule.match for group in groups for rule in group.rules if rule.matches_mentions):
        yield f"Under match {match!r}{', the default' if match == 'identified' else ''}, {_MATCHES[match]}."
    if settings.filters:
        conditions = [piece for text in settings.filters for piece in (" and ", _Verbatim(text, code=True))][1:]
        kept = f"{len(filtered.events):,} of {len(filtered.unfiltered):,}"
        yield "We kept the events for which ", *conditions, f" held: {kept}."
    else:
        yield f"This gave {counted(len(filtered.events), 'event')}, hypothetical and quoted ones included."


def _statistics(filtered: FilteredStudy, method: Method) -> Iterator[_Sentence]:
    mean = "the mean of its scored events" if method.average == "pooled" else "the mean of its means in each document"
    kind = "by verb label" if filtered.leading == BY_VERB else "in context"
    yield f"Unless another score is named, results are for power {kind} ({filtered.dimension()})."
    yield f"The score of an entity or group is {mean}."
    if method.min_mentions_per_document:
        yield f"Only documents that mention it at least {counted(method.min_mentions_per_document, 'time')} count."
    passages = f"passages of {PASSAGE_TOKENS} tokens"
    units = {"auto": f"documents (or of {passages}, within a single document)", "document": "documents"}
    yield (
        f"The 95% intervals are Wilson intervals at the effective sample size given by {method.samples:,} bootstrap "
        f"samples of {units.get(method.unit, passages)}, with seed {method.seed}. Plain differences were tested by "
        "combining two such intervals, with Holm's correction for multiple comparisons. Scores from fewer than "
        f"{MIN_EVENTS} events or {MIN_UNITS} documents or passages were neither tested nor ranked."
    )
    if filtered.n_copies:
        yield f"Copies and near copies ({filtered.n_copies:,}, found by MinHash) were one unit with their originals."
    if filtered.settings.groups and Selection(filtered, "groups", method=method).sampled.any():
        yield "In groups of many people, the variance due to people who recur across documents was added."


def _adjustments(adjustment: Adjustment | None, marks: pd.DataFrame | None) -> Iterator[_Sentence]:
    if adjustment:
        controls = f", controlling for {', '.join(adjustment.controls)}" if adjustment.controls else ""
        yield (
            "Adjusted differences and trends come from linear regressions of the events' scores",
            _Verbatim(f"{controls}, with standard errors clustered by {adjustment.cluster or 'document or passage'}"),
            f" and corrected for small samples ({CLUSTERS.cited_as}).",
        )
    if marks is not None:
        marked = marks[marks["their_subjects"].notna() & (marks["row"] >= 0)]
        yield (
            f"Differences in {marks['dimension'][0]} were corrected for the software's errors by prediction-powered "
            f"inference ({CORRECTION.cited_as}) with the weight of PPI++ ({POWER_TUNING.cited_as}), from a "
            "weighted, stratified sample of "
            f"{counted(marked['item'].nunique(), 'event')} from inside and outside the groups, marked blind on "
            f"{counted(marked['sheet'].nunique(), 'sheet')}."
        )


def _versioned(name: str, version: str | None) -> str:
    return f"{name} {version}" if version else name
