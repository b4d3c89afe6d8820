"""Score the clusters of people in LitBank's novels, and the speakers of their quotations."""

from collections import Counter
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from spacy_power.training.coref.gold import Gold, read_litbank

Clusters = list[set[tuple[str, int]]]


def litbank_scores(nlp: Language, folder: Path, split: str = "test") -> dict[str, float]:
    """Return CoNLL F1 over person mentions matched by head, singletons included, and speaker accuracy.

    CoNLL F1 is computed by scorch. A speaker is right if it is the entity that holds most of the gold speaker's
    mentions. It is read from the quotation's events, so only quotations with one are judged.
    """
    from scorch.scores import conll2012

    key: Clusters = []
    response: Clusters = []
    speakers: list[bool] = []
    for gold in read_litbank(folder, split):
        doc = nlp(gold.text)
        heads = _gold_heads(doc, gold)
        people = [entity for entity in doc._.entity_power.values() if entity.kind in ("person", "group")]
        owner = {mention.root.i: entity.name for entity in people for mention in entity.mentions}
        key += _as_clusters(gold.name, heads)
        response += _as_clusters(gold.name, owner)
        speakers += _speakers_right(doc, gold, heads, owner)
    return {"litbank_conll": 100 * conll2012(key, response), "litbank_speakers": 100 * sum(speakers) / len(speakers)}


def _gold_heads(doc: Doc, gold: Gold) -> dict[int, str]:
    """Map the head of each person mention to its cluster; the shortest mention wins."""
    spans = [(span, key) for key, (kind, spans) in gold.clusters.items() if kind == "person" for span in spans]
    found = (
        (doc.char_span(*span, alignment_mode="expand"), key)
        for span, key in sorted(spans, key=lambda s: s[0][0] - s[0][1])
    )
    return {span.root.i: key for span, key in found if span}


def _as_clusters(document: str, labels: dict[int, str]) -> Clusters:
    return [
        {(document, i) for i, other in labels.items() if other == label} for label in dict.fromkeys(labels.values())
    ]


def _speakers_right(doc: Doc, gold: Gold, heads: dict[int, str], owner: dict[int, str]) -> list[bool]:
    said_by = {event.frame.verb.idx: event.speaker for entity in doc._.entity_power.values() for event in entity.events}
    right = []
    for (start, end), speaker in gold.quotes.items():
        guesses = [name for offset, name in said_by.items() if start <= offset < end]
        holders = Counter(owner[i] for i, key in heads.items() if key == speaker and i in owner)
        if guesses:
            right.append(bool(holders) and guesses[0] == holders.most_common(1)[0][0])
    return right
