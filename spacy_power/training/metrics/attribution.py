"""Is each verb's agent and theme credited to the right person or organisation, in GUM's raw text?

A slot is a verb and a role that the gold enhanced dependencies fill, unless with a place, since a country may act.
Predicted and gold entities are paired one to one so that they share the most slots, and a credit is right if its
slot belongs to the paired gold entity.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from scipy.optimize import linear_sum_assignment
from spacy.language import Language
from spacy.tokens import Doc, Token

from spacy_power.training.metrics.conllu import GoldDoc, Sentence, gold_mentions, read_conllu
from spacy_power.training.metrics.counts import Counts

Slot = tuple[int, str]  # offset of the verb, role

_PLAIN_ROLES = {"nsubj": "agent", "dobj": "theme"}
_SUBJECT_FORMS = {"me": "i", "us": "we", "him": "he", "her": "she", "them": "they"}


class Attribution(NamedTuple):
    """The counts, and why each gold credit that was missed was missed."""

    counts: Counts
    errors: Counter[str]


def attribution(nlp: Language, folder: Path) -> Attribution:
    """Score a pipeline on a folder of GUM's CoNLL-U files."""
    counts = Counts()
    errors: Counter[str] = Counter()
    for gold in _read_folder(folder):
        scored = score_doc(nlp(gold.text), gold)
        counts, errors = counts.plus(*scored.counts), errors + scored.errors
    return Attribution(counts, errors)


def attribution_baselines(parser: Language, folder: Path) -> dict[str, float]:
    """Return the F1 of plain subjects and objects, as Riveter takes them, when the gold says which are people.

    They are grouped into entities by their wording, and by the gold clusters.
    """
    by_wording, by_gold = Counts(), Counts()
    for gold in _read_folder(folder):
        credits, judged = _gold_credits(gold)
        worded, clustered = defaultdict(set), defaultdict(set)
        for token, slot, entity in _plain_arguments(parser(gold.text), gold):
            if slot in judged:
                worded[_SUBJECT_FORMS.get(token.lower_, token.lower_)].add(slot)
                clustered[entity].add(slot)
        by_wording = by_wording.plus(*_pair(list(credits.values()), list(worded.values()))[0])
        by_gold = by_gold.plus(*_pair(list(credits.values()), list(clustered.values()))[0])
    return {"attribution_by_wording": by_wording.f1, "attribution_by_gold_clusters": by_gold.f1}


def score_doc(doc: Doc, gold: GoldDoc) -> Attribution:
    """Score one analysed document."""
    credits, judged = _gold_credits(gold)
    golds = list(credits.values())
    guesses = [
        {(event.frame.verb.idx, event.role) for event in entity.events} & judged
        for entity in doc._.entity_power.values()
    ]
    counts, missed = _pair(golds, guesses)
    return Attribution(counts, Counter(_cause(doc, slot, head) for slot, head in missed))


def _read_folder(folder: Path) -> Iterator[GoldDoc]:
    return (doc for path in sorted(folder.glob("*.conllu")) for doc in read_conllu(path))


def _pair(golds: list[dict[Slot, int]], guesses: list[set[Slot]]) -> tuple[Counts, list[tuple[Slot, int]]]:
    """Return the counts under the best pairing of entities, and each missed slot with its filler."""
    shared = [[len(slots.keys() & guess) for guess in guesses] for slots in golds]
    paired = dict(zip(*linear_sum_assignment(shared, maximize=True), strict=True)) if golds and guesses else {}
    missed = [
        (slot, head)
        for i, slots in enumerate(golds)
        for slot, head in slots.items()
        if i not in paired or slot not in guesses[paired[i]]
    ]
    total = sum(map(len, golds))
    return Counts(total - len(missed), sum(map(len, guesses)), total), missed


def _plain_arguments(doc: Doc, gold: GoldDoc) -> Iterator[tuple[Token, Slot, str]]:
    """Yield each subject and object that is a gold person or organisation, with its slot and its gold entity."""
    entity_at = {
        words[index].offset: entity
        for words in gold.sentences
        for index, (entity, kind) in _mention_heads(words).items()
        if kind in ("person", "organization")
    }
    for token in (token for token in doc if token.dep_ in _PLAIN_ROLES):
        # The gold's head of a name is its first word, and the parser's its last.
        name = [*(left for left in token.lefts if left.dep_ == "compound"), token]
        if entity := next((entity_at[word.idx] for word in reversed(name) if word.idx in entity_at), None):
            yield token, (token.head.idx, _PLAIN_ROLES[token.dep_]), entity


def _cause(doc: Doc, slot: Slot, head: int) -> str:
    """Name the first step that went wrong: "parse", "role", "person" or "link"."""
    verb, argument = (doc.char_span(offset, offset + 1, alignment_mode="expand") for offset in (slot[0], head))
    if verb is None or argument is None or not verb._.power_frames:
        return "parse"
    frame = verb._.power_frames[0]
    spans = frame.agents if slot[1] == "agent" else frame.themes
    if any(span._.entity_power for span in spans):
        return (
            "link"
            if any(span.start_char <= head < span.end_char for span in spans) or _is_relative(argument.text)
            else "role"
        )
    if any(span.start_char <= head < span.end_char for span in spans):
        return "person"
    # With a subject or object of its own that is the wrong one, the parser is at fault and not the rules.
    return "parse" if any(span.root.head == frame.verb for span in spans) else "role"


def _is_relative(word: str) -> bool:
    return word.lower() in ("who", "whom", "which", "that")


def _gold_credits(doc: GoldDoc) -> tuple[dict[str, dict[Slot, int]], set[Slot]]:
    """Return each person's and organisation's slots with the offset of the filler's head, and the judged slots."""
    credits: dict[str, dict[Slot, int]] = defaultdict(dict)
    judged = set()
    for words in doc.sentences:
        mentions = _mention_heads(words)
        for index, slot in _slots(words):
            entity, kind = mentions.get(index, ("", ""))
            if kind != "place":
                judged.add(slot)
            if kind in ("person", "organization"):
                credits[entity][slot] = words[index].offset
    return credits, judged


def _mention_heads(words: Sentence) -> dict[int, tuple[str, str]]:
    """Map the head word of each gold mention to its entity's id and type; the shortest mention wins."""
    heads = {}
    for start, end, entity, kind in sorted(gold_mentions(words), key=lambda span: span[0] - span[1]):
        inside = range(start, end + 1)
        roots = [i for i in inside if words[i].head not in inside and words[i].upos != "PUNCT"]
        if roots:
            heads[roots[0]] = (entity, kind)
    return heads


def _slots(words: Sentence) -> Iterator[tuple[int, Slot]]:
    arcs = [
        (index, int(head), label)
        for index, word in words.items()
        for head, _, label in (arc.partition(":") for arc in word.columns[8].split("|"))
        if head.isdigit() and int(head) in words and words[int(head)].upos == "VERB"
    ]
    with_object = {head for _, head, label in arcs if label == "obj" or label.startswith("nsubj:pass")}
    for index, head, label in arcs:
        if label in ("nsubj", "nsubj:xsubj", "obl:agent"):
            yield index, (words[head].offset, "agent")
        elif label == "obj" or label.startswith("nsubj:pass") or (label == "iobj" and head not in with_object):
            yield index, (words[head].offset, "theme")
