"""Label the mentions of LitBank and GAP, which have no trees, at the heads that the parser gives them."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection

from spacy_power.entities.tables import UNKNOWN_NOUN, nouns
from spacy_power.frames.tree import Tree
from spacy_power.frames.word import Word
from spacy_power.frames.words import PRONOUNS
from spacy_power.training.coref.gold import Gold
from spacy_power.training.reader.marked import Marked


def kinds_of(label: str, lemma: str, plural: bool, acts: bool = False) -> Collection[str]:
    """Return the reader's kinds that fit a corpus's label. No corpus tells groups from persons, or marks "anyone"."""
    several = plural or nouns().get(lemma, UNKNOWN_NOUN).group > 0
    if PRONOUNS.get(lemma) == "you":
        return ("person", "group", "organization", "anyone")
    if label == "person":
        return (
            ("group", "organization") if lemma in ("we", "our") else ("group",) * several + ("person",) * (not plural)
        )
    if label == "place":
        return ("place", "thing") + ("organization",) * acts
    return ("organization",) + ("group",) * several if label == "organization" else ("thing",)


def mark_entities(gold: Gold, tree: Tree) -> Marked:
    """Label the kinds and the entities of a text, or the pairs that are known if only some people are marked."""
    marked = Marked(gold.name.partition("/")[0], gold.text)
    entities = []
    for label, spans in gold.clusters.values():
        phrases = [words for span in spans if (words := words_in(tree, span))]
        entities.append(mentions := {last_word(words): words for words in phrases if _is_one(words)})
        is_known = any(word.pos != "PRON" for word in mentions)
        for word, words in mentions.items():
            kinds = kinds_of(label.replace("thing", "place"), word.lemma, word.tag in ("NNS", "NNPS"), True)
            marked.tags["kind"][word.start] = {*kinds, *["group"] * ("person" in kinds and word.pos == "PRON")}
            if is_known:
                marked.tags["kind"][word.start] = set(marked.tags["kind"][word.start]) - {"anyone"}
            if word is words[-1] and word.pos == "PROPN" and all(each.pos == "PROPN" for each in words):
                marked.link("first", word.start, [words[0].start])
    if gold.partial:
        pronoun = next((word for word in entities[0] if word.lower in PRONOUNS), None)
        for number, mentions in enumerate(entities if pronoun else ()):
            for word in mentions.keys() - {pronoun}:
                for pair in ((pronoun, word), (word, pronoun)):
                    marked.links["same"][pair[0].start, pair[1].start] = not number  # type: ignore[union-attr]
        return marked
    for mentions in entities:
        marked.entity([word.start for word in mentions])
    inside = {word for _, spans in gold.clusters.values() for span in spans for word in words_in(tree, span)}
    for word in tree.words:
        if word not in inside and (word.pos in ("NOUN", "PROPN") or PRONOUNS.get(word.lower) in ("it", "they")):
            marked.tags["kind"][word.start] = ("thing", "place")
    return marked


def words_in(tree: Tree, span: tuple[int, int]) -> list[Word]:
    return tree.words[slice(*(bisect_left(tree.words, edge, key=lambda word: word.start) for edge in span))]


def _is_one(words: list[Word]) -> bool:
    """Whether it is not "Helen and Thomas" as a whole."""
    return not any(word.dep == "conj" and word.head is _head(words) for word in words)


def _head(words: list[Word]) -> Word:
    return next((w for w in reversed(words) if w.head not in words and w.pos not in ("PUNCT", "PART")), words[-1])


def last_word(words: list[Word]) -> Word:
    """Return a phrase's head, or the last word of its name."""
    if all(word.text[0].isupper() for word in words):
        return words[-1]
    head = _head(words)
    for word in words[words.index(head) + 1 :]:
        if not head.pos == word.pos == "PROPN":
            break
        head = word
    return head
