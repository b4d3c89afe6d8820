"""Are PropBank's nominal ARG0 and ARG1 found as agent and theme?

A verb that is active and has no ARG0 is not judged, since its subject is ARG1 there and the agent here.
"""

from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Token

from spacy_power.training.metrics.conllu import GoldWord, Sentence, read_conllu
from spacy_power.training.metrics.counts import Counts

Triple = tuple[int, str, int]  # offset of the verb, role, offset of the argument's head
Role = tuple[Token, str, Token]  # trigger, role, the argument's head

_PLAIN_ROLES = {"nsubj": "agent", "dobj": "theme"}


def roles_scores(nlp: Language, path: Path) -> dict[str, float]:
    """Score a pipeline on a Universal Propositions file, beside the parser's plain subjects and objects."""
    finders = {"roles_f1": framed_roles, "roles_baseline_f1": _subjects_and_objects}
    counts = dict.fromkeys(finders, Counts())
    sentences = list(_sentences(path))
    docs = nlp.pipe((text for text, _, _ in sentences), batch_size=32)
    for doc, (_, gold, judged) in zip(docs, sentences, strict=True):
        for name, find in finders.items():
            predicted = {_triple(verb.idx, role, head, gold) for verb, role, head in find(doc) if verb.idx in judged}
            counts[name] = counts[name].plus(len(predicted & gold), len(predicted), len(gold))
    return {name: count.f1 for name, count in counts.items()}


def framed_roles(doc: Doc) -> Iterator[Role]:
    """Yield the agents and themes of a Doc's frames."""
    for frame in doc._.power_frames:
        yield from ((frame.verb, "agent", span.root) for span in frame.agents)
        yield from ((frame.verb, "theme", span.root) for span in frame.themes)


def _subjects_and_objects(doc: Doc) -> Iterator[Role]:
    return ((token.head, _PLAIN_ROLES[token.dep_], token) for token in doc if token.dep_ in _PLAIN_ROLES)


def _sentences(path: Path) -> Iterator[tuple[str, set[Triple], set[int]]]:
    for doc in read_conllu(path):
        starts = [words[1].offset for words in doc.sentences]
        for words, start, end in zip(doc.sentences, starts, [*starts[1:], len(doc.text)], strict=True):
            gold, judged = _gold_triples({i: GoldWord(word.offset - start, word.columns) for i, word in words.items()})
            if judged:
                yield doc.text[start:end].rstrip(), gold, judged


def _gold_triples(words: Sentence) -> tuple[set[Triple], set[int]]:
    """Return a sentence's gold triples and the offsets of its judged verbs."""
    triples, judged = set(), set()
    predicates = [word for word in words.values() if len(word.columns) > 10 and word.columns[10] not in ("_", "")]
    for column, verb in enumerate(predicates, start=11):
        labels = {i: word.columns[column] for i, word in words.items() if len(word.columns) > column}
        has_agent = "ARG0" in labels.values() or "Voice=Pass" in verb.columns[5]
        if verb.upos != "VERB" or verb.columns[2] == "be" or not has_agent:
            continue
        judged.add(verb.offset)
        for index, label in labels.items():
            if label in ("ARG0", "ARG1") and words[index].upos in ("NOUN", "PROPN", "PRON", "NUM"):
                conjuncts = [w for w in words.values() if w.head == index and w.columns[7] == "conj"]
                role = "agent" if label == "ARG0" else "theme"
                triples |= {(verb.offset, role, word.offset) for word in [words[index], *conjuncts]}
    return triples, judged


def _triple(verb: int, role: str, head: Token, gold: set[Triple]) -> Triple:
    """A name's head is its first word in the gold and its last in spaCy: accept any of its words."""
    name = [token for token in head.lefts if token.dep_ == "compound" and token.pos_ == "PROPN"]
    options = [(verb, role, token.idx) for token in [head, *name]]
    return next((option for option in options if option in gold), options[0])
