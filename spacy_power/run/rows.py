"""Flatten an analysed Doc into the rows of the stored tables."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import Any

from spacy.tokens import Doc, Span

from spacy_power.corpus.document import Document
from spacy_power.layout.cleaned import Cleaned
from spacy_power.pipeline.casting import Chapter
from spacy_power.pipeline.doc.extensions import forget, results_of
from spacy_power.pipeline.doc.reading import StoredEntity, StoredMention
from spacy_power.pipeline.doc.results import Entity, Event
from spacy_power.store.schema import TableName

Row = dict[str, Any]


def flatten(
    document: Document, doc: Doc, cleaned: Cleaned, chapters: Sequence[Chapter], dimensions: Sequence[str]
) -> dict[TableName, list[Row]]:
    """Return a document's rows, in the order of its text, with offsets into the user's own text."""
    source = _Source(document.text, doc, cleaned, chapters)
    stored = {entity.name: entity for entity in results_of(doc).stored_entities.values()}
    entities: list[Entity] = list(doc._.entity_power.values())
    local_ids = {entity.name: number for number, entity in enumerate(entities)}
    frame_ids = {frame.verb.i: number for number, frame in enumerate(doc._.power_frames)}
    mentions, events = [], []
    for local_id, entity in enumerate(entities):
        keys = {"doc_id": document.doc_id, "local_id": local_id}
        described = keys | _entity_fields(entity, stored[entity.name], local_ids)
        mentions += [described | _mention_fields(mention, source) for mention in stored[entity.name].mentions]
        for event in entity.events:
            row = keys | _event_fields(event, source, local_ids) | {"frame_id": frame_ids[event.frame.verb.i]}
            for dimension in dimensions:
                row[dimension] = score = event.scores.get(dimension)
                row[f"confidence_{dimension}"] = None if score is None else event.frame.confidence.get(dimension)
            events.append(row)
    forget(doc)  # The Doc and its kept results point at each other, and would wait for the collector.
    counts = {"n_tokens": len(doc), "n_sentences": len(source.sentence_starts)}
    return {
        "documents": [{**document.metadata, "doc_id": document.doc_id, "text": document.text, **counts}],
        "mentions": sorted(mentions, key=lambda row: (row["start_char"], row["end_char"], row["local_id"])),
        "events": sorted(events, key=lambda row: (row["frame_id"], row["start_char"], row["local_id"])),
    }


class _Source:
    """Finds a Doc's spans and sentences in the user's own text."""

    def __init__(self, text: str, doc: Doc, cleaned: Cleaned, chapters: Sequence[Chapter]) -> None:
        self.chapters = chapters
        self.text = text
        self.doc = doc
        self.cleaned = cleaned
        self.sentence_starts = [sentence.start for sentence in doc.sents] if len(doc) else []

    def locate(self, span: Span) -> tuple[str, int, int]:
        start, end = span.start, span.end
        while end - start > 1 and self.doc[start].is_space:
            start += 1
        while end - start > 1 and self.doc[end - 1].is_space:
            end -= 1
        last = self.doc[end - 1]
        start_char, end_char = self.cleaned.locate(self.doc[start].idx, last.idx + len(last))
        return self.text[start_char:end_char], start_char, end_char

    def chapter(self, token: int) -> Chapter:
        return self.chapters[bisect_right(self.chapters, self.doc[token].idx, key=lambda chapter: chapter.start) - 1]

    def sentence_id(self, token: int) -> int:
        return bisect_right(self.sentence_starts, token) - 1

    def sentence(self, number: int) -> Span:
        following = self.sentence_starts[number + 1 : number + 2]
        return self.doc[self.sentence_starts[number] : following[0] if following else len(self.doc)]


def _entity_fields(entity: Entity, stored: StoredEntity, local_ids: Mapping[str, int]) -> Row:
    return {
        "local_name": entity.name,
        "kind": entity.kind,
        "pronouns": entity.pronouns,
        "named_by": entity.named_by,
        "narrator": entity.narrator,
        "members": [local_ids[name] for name in entity.members if name in local_ids],
        "base_name": stored.mentions[0].record["name"],
        "namesake": stored.namesake,
        "in_cast": stored.mentions[0].record["in_cast"],
    }


def _mention_fields(stored: StoredMention, source: _Source) -> Row:
    mention = stored.span
    text, start_char, end_char = source.locate(mention)
    head = mention.root
    return {
        "start_char": start_char,
        "end_char": end_char,
        "text": text,
        "wording": " ".join(mention.text.split()),
        "head": head.text,
        "head_lemma": head.lemma_,
        "form": mention.label_,
        "sentence_id": source.sentence_id(head.i),
        "usage": stored.record["usage"],
        "descriptor": stored.record["descriptor"],
    }


def _event_fields(event: Event, source: _Source, local_ids: Mapping[str, int]) -> Row:
    frame = event.frame
    token = frame.verb.i
    sentence_id = source.sentence_id(token)
    chapter = source.chapter(token)
    verb, verb_start, verb_end = source.locate(source.doc[token : token + 1])
    mention, start_char, end_char = source.locate(event.mention)
    sentence, sentence_start, sentence_end = source.locate(source.sentence(sentence_id))
    return {
        "role": event.role,
        "predicate": frame.predicate,
        "verb": verb,
        "verb_start": verb_start,
        "verb_end": verb_end,
        "token": token,
        "mention": mention,
        "start_char": start_char,
        "end_char": end_char,
        "form": event.mention.label_,
        "sentence": sentence,
        "sentence_id": sentence_id,
        "sentence_start": sentence_start,
        "sentence_end": sentence_end,
        "passive": frame.passive,
        "negated": frame.negated,
        "reflexive": frame.reflexive,
        "has_theme": bool(frame.themes),
        "modality": frame.modality,
        "in_quote": frame.in_quote,
        "source": frame.source,
        "counterparts": [local_ids[name] for name in event.counterparts if name in local_ids],
        "counterpart_kind": event.counterpart_kind,
        "speaker": local_ids.get(event.speaker) if event.speaker else None,
        "trigger": frame.trigger,
        "section": chapter.number,
        "section_title": chapter.title,
    }
