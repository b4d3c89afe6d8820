"""A light copy of a Doc's parse, which is several times quicker to walk than Tokens, with the reader's view of it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from spacy.tokens import Doc, Span

from spacy_power.errors import PowerError
from spacy_power.frames.fitting import fit_to_blocks, make_name
from spacy_power.frames.phrases import Named, find_phrases
from spacy_power.frames.quotes import Quote, find_quotes
from spacy_power.frames.splitting import split_tokens
from spacy_power.frames.word import Word
from spacy_power.layout.blocks import Block, read_layout
from spacy_power.network.weights import Weights, bundled
from spacy_power.reader.reader import Reading, read

# The key in `user_data` of a Doc whose layout is known: its text with spaces for what is not read, and its blocks.
LAYOUT = "power_layout"

# What the usual labels of entities name.
_KINDS = {
    **dict.fromkeys(("PERSON", "PER"), "person"),
    **dict.fromkeys(("GPE", "LOC", "FAC"), "place"),
    **dict.fromkeys(("PRODUCT", "WORK_OF_ART", "EVENT", "LAW", "LANGUAGE"), "thing"),
    "ORG": "organization",
    "NORP": "group",
}
# Each of our components asks for the same Doc's reading in turn.
_last: dict[str, tuple[object, Reading]] = {}

_COLUMNS: list[int | str] = ["ORTH", "LEMMA", "POS", "TAG", "DEP"]
_NUMBERS: list[int | str] = ["IDX", "HEAD", "SENT_START"]


class LabelledTurn(NamedTuple):
    """What a speaker says without a break: the positions of its first and last words, and of one of their name."""

    first: int
    last: int
    name: int


@dataclass
class Tree:
    """The words of a document, linked by their dependencies, and its quotations, tales and labelled turns.

    Its text is the Doc's, with spaces in the place of whatever is not read. `read_tree` adds the `reading`.
    """

    text: str
    words: list[Word]
    quotes: list[Quote]
    tales: list[Quote] = field(default_factory=list)
    labels: list[LabelledTurn] = field(default_factory=list)
    reading: Reading = field(init=False, repr=False)

    def lower_at(self, i: int) -> str:
        """Return the lower-cased word at a position, or "" beyond either end."""
        return self.words[i].lower if 0 <= i < len(self.words) else ""


def read_tree(doc: Doc, reader: Weights | None = None, entities: Iterable[Span] = ()) -> Tree:
    """Copy a Doc's parse, and read its words.

    Args:
        doc: A parsed Doc.
        reader: By default the bundled one.
        entities: Those of the user's own making, which win over the reader's names.
    """
    tree = copy_parse(doc)
    words, reader = tree.words, reader or bundled("reader")
    key = (reader.checksum, tree.text, [(word.start, word.sentence, word.paragraph) for word in words])
    if not (last := _last.get("reading")) or last[0] != key:
        last = _last["reading"] = key, read(words, reader)
    tree.reading = last[1]
    labels = groupby((word for word in words if word.kind == "name"), lambda word: word.paragraph)
    given = [Named(list(name), "person") for _, name in labels]
    for span in entities:
        first, end = (bisect_left(words, edge, key=lambda word: word.token) for edge in (span.start, span.end))
        given += [Named(words[first:end], _KINDS[span.label_])] if first < end and span.label_ in _KINDS else []
    find_phrases(words, tree.reading, given)
    return tree


def copy_parse(doc: Doc) -> Tree:
    """Copy a Doc's parse.

    Raises:
        PowerError: If the Doc has words but lacks a parse, tags or lemmas.
    """
    original = doc.text
    text, plain = doc.user_data.get(LAYOUT) or read_layout(original).in_original(original)
    blocks = [Block(*block) for block in plain]
    words = _read_words(doc)
    if words:
        _require_annotation(doc, words)
    words = fit_to_blocks(split_tokens(words, text), blocks, text, original)
    section = 0
    for _, group in groupby(words, key=lambda word: word.paragraph):
        block = list(group)
        section += block[0].in_heading
        for word in block:
            word.section = section
        if block[0].kind == "name":
            make_name(block)
    _link(words)
    quotes, tales = find_quotes(words, original)
    for number, quote in enumerate(quotes):
        for word in words[quote.first : quote.last + 1]:
            word.quote = number
    for number, tale in enumerate(tales):
        for word in words[tale.first : tale.last + 1]:
            word.tale = number
    return Tree(text, words, quotes, tales, _labelled_turns(words, blocks))


def _require_annotation(doc: Doc, words: list[Word]) -> None:
    # An attribute ruler gives a few lemmas of its own, such as that of "I", so those of the verbs are asked for.
    verbs = [word for word in words if word.pos == "VERB"]
    needs = {
        "DEP": ("a parser", doc.has_annotation("DEP")),
        "TAG": ("a tagger", doc.has_annotation("TAG")),
        "POS": ("an attribute ruler", doc.has_annotation("POS")),
        "LEMMA": ("a lemmatizer", doc.has_annotation("LEMMA") and 2 * sum(not v.lemma for v in verbs) <= len(verbs)),
    }
    for attribute, (component, is_met) in needs.items():
        if not is_met:
            raise PowerError(
                f"spacy_power needs {component} to run before it, but the text has no {attribute} annotation. "
                'Add the component last, to a full pipeline such as spacy.load("en_core_web_sm").'
            )


def _read_words(doc: Doc) -> list[Word]:
    if not len(doc):
        return []
    columns = doc.to_array(_COLUMNS).astype("uint64", copy=False)
    strings = {key: doc.vocab.strings[key] for key in set(columns.ravel().tolist())}
    numbers = doc.to_array(_NUMBERS).astype("int64").tolist()
    words: list[Word] = []
    at_token: list[Word | None] = []
    sentence = 0
    for token, ((orth, lemma, pos, tag, dep), (start, _, opens)) in enumerate(
        zip(columns.tolist(), numbers, strict=True)
    ):
        sentence += opens == 1
        text = strings[orth]
        if text.isspace():
            at_token.append(None)
            continue
        word = Word()
        word.token, word.start, word.sentence, word.quote, word.tale = token, start, sentence, -1, -1
        word.text, word.lower, word.lemma = text, text.lower(), strings[lemma].lower()
        word.pos, word.tag, word.dep, word.phrase = strings[pos], strings[tag], strings[dep], None
        words.append(word)
        at_token.append(word)
    for word in words:
        head = at_token[word.token + numbers[word.token][1]]
        if head is None or head is word:
            word.head, word.dep = word, "ROOT"
        else:
            word.head = head
    return words


def _link(words: list[Word]) -> None:
    """Give the words their positions and their children."""
    for i, word in enumerate(words):
        word.i, word.children = i, []
    for word in words:
        if word.head is not word:
            word.head.children.append(word)
    for word in words:
        word.left = word.children[0].left if word.children and word.children[0].i < word.i else word.i
    for word in reversed(words):
        word.right = word.children[-1].right if word.children and word.children[-1].i > word.i else word.i


def _labelled_turns(words: list[Word], blocks: list[Block]) -> list[LabelledTurn]:
    turns = []
    for speaker, group in groupby(words, key=lambda word: blocks[word.paragraph].speaker):
        if speaker >= 0:
            spoken = list(group)
            name = min(bisect_left(words, speaker, key=lambda word: word.start), len(words) - 1)
            turns.append(LabelledTurn(spoken[0].i, spoken[-1].i, name))
    return turns
