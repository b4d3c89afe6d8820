"""A light copy of a Doc's parse, which the rules can walk several times faster than Tokens."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from spacy.tokens import Doc

from spacy_power.errors import PowerError
from spacy_power.frames.fitting import fit_to_blocks, make_name
from spacy_power.frames.name_tags import mend_names
from spacy_power.frames.quotes import Quote, find_quotes
from spacy_power.frames.splitting import split_tokens
from spacy_power.layout.blocks import Block, Kind, read_layout

# The key in `user_data` of a Doc whose layout is known: its text with spaces for what is not read, and its blocks.
LAYOUT = "power_layout"

_COLUMNS: list[int | str] = ["ORTH", "LEMMA", "POS", "TAG", "DEP", "ENT_TYPE"]
_NUMBERS: list[int | str] = ["IDX", "HEAD", "ENT_IOB", "SENT_START"]
_INSIDE_ENTITY = 1


class Word:
    """A token that is read, as white space, boilerplate and marks are not, or one word of a token that holds several.

    Attributes:
        i: Position among the words.
        token: Position among the Doc's tokens.
        start: Offset of its first character.
        head: Its parent; a root is its own.
        left: Position of the first word below it, or its own.
        right: Position of the last word below it, or its own.
        ent: Label of the named entity that it is in, or "".
        ent_start: Position of that entity's first word, or -1.
        sentence: Number of its sentence.
        paragraph: Number of its block.
        kind: The kind of its block.
        quote: Number of its quotation, or -1.
        tale: Number of the tale that it is part of, or -1.
        section: Number of its chapter, from 1, or 0 before the first heading.
    """

    __slots__ = (
        "children", "dep", "ent", "ent_start", "head", "i", "kind", "left", "lemma", "lower", "paragraph", "pos",
        "quote", "right", "section", "sentence", "start", "tag", "tale", "text", "token",
    )  # fmt: skip

    i: int
    token: int
    start: int
    text: str
    lower: str
    lemma: str
    pos: str
    tag: str
    dep: str
    head: Word
    children: list[Word]
    left: int
    right: int
    ent: str
    ent_start: int
    sentence: int
    paragraph: int
    quote: int
    tale: int
    section: int
    kind: Kind

    @property
    def end(self) -> int:
        """Offset just past its last character."""
        return self.start + len(self.text)

    @property
    def in_heading(self) -> bool:
        """Whether it is part of a chapter's heading, which is not prose."""
        return self.kind == "heading"

    def child(self, *deps: str) -> Word | None:
        """Return its first child with one of these dependency labels."""
        for child in self.children:
            if child.dep in deps:
                return child
        return None

    def has(self, dep: str, forms: frozenset[str] | tuple[str, ...]) -> bool:
        """Whether a child with this label is one of these lower-cased words."""
        return any(child.dep == dep and child.lower in forms for child in self.children)

    def __repr__(self) -> str:
        return f"{self.text}/{self.dep}"


class LabelledTurn(NamedTuple):
    """What a speaker says without a break: the positions of its first and last words, and of one of their name."""

    first: int
    last: int
    name: int


@dataclass(frozen=True)
class Tree:
    """The words of a document, linked by their dependencies, and its quotations, tales and labelled turns.

    Its text is the Doc's, with spaces in the place of whatever is not read.
    """

    text: str
    words: list[Word]
    quotes: list[Quote]
    tales: list[Quote] = field(default_factory=list)
    labels: list[LabelledTurn] = field(default_factory=list)

    def lower_at(self, i: int) -> str:
        """Return the lower-cased word at a position, or "" beyond either end."""
        return self.words[i].lower if 0 <= i < len(self.words) else ""


def read_tree(doc: Doc) -> Tree:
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
    _part_pairs(words)
    mend_names(words)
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
    for token, ((orth, lemma, pos, tag, dep, ent), (start, _, iob, opens)) in enumerate(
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
        word.pos, word.tag, word.dep, word.ent = strings[pos], strings[tag], strings[dep], strings[ent]
        if not ent:
            word.ent_start = -1
        elif iob == _INSIDE_ENTITY and words and words[-1].ent == word.ent:
            word.ent_start = words[-1].ent_start
        else:
            word.ent_start = token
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
    """Give the words their positions and their children. Until now, `ent_start` counted tokens."""
    entity_starts: dict[int, int] = {}
    for i, word in enumerate(words):
        word.i, word.children = i, []
        word.ent_start = entity_starts.setdefault(word.ent_start, i) if word.ent else -1
    for word in words:
        if word.head is not word:
            word.head.children.append(word)
    for word in words:
        word.left = word.children[0].left if word.children and word.children[0].i < word.i else word.i
    for word in reversed(words):
        word.right = word.children[-1].right if word.children and word.children[-1].i > word.i else word.i


def _part_pairs(words: list[Word]) -> None:
    """A label over just "X and Y" far more often covers two names than one, so it is dropped."""
    for word in words[1:-1]:
        if word.lower == "and" and word.ent in ("ORG", "PERSON", "WORK_OF_ART") and word.ent_start == word.i - 1:
            labelled = [other for other in words[word.i - 1 : word.i + 3] if other.ent_start == word.i - 1]
            if len(labelled) == 3:
                for other in labelled:
                    other.ent, other.ent_start = "", -1


def _labelled_turns(words: list[Word], blocks: list[Block]) -> list[LabelledTurn]:
    turns = []
    for speaker, group in groupby(words, key=lambda word: blocks[word.paragraph].speaker):
        if speaker >= 0:
            spoken = list(group)
            name = min(bisect_left(words, speaker, key=lambda word: word.start), len(words) - 1)
            turns.append(LabelledTurn(spoken[0].i, spoken[-1].i, name))
    return turns
