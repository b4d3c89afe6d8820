"""Split the tokens that hold several words.

The tokenizer leaves `Marlborough!"--cried` and `Prewitt.[3` in one piece,
and `merge_noun_chunks` makes one token of "her young doctor".
One piece keeps the token's place in the parse, and the others hang from it.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from copy import copy

from spacy_power.frames.word import Word
from spacy_power.frames.words import words

Tags = tuple[str, str, str]  # The coarse and the fine part of speech, and the lemma.

_PARTING = re.compile(r"--|—|\s")
_PIECE = re.compile(r"-{2,}|—+|['’]s\b|(?:\w\.){2,}|[A-Z][a-z]{0,3}\.(?= \w)|\w+(?:(?:[-&]|['’](?!s\b))\w+)*|\S")
_BEFORE_I = words("and nor than as not")
_POSSESSIVE_ENDINGS = ("'s", "’s")
_CLOSED_CLASSES = {
    ("DET", "DT"): words("the a an this that these those each every another some any no all both"),
    ("PRON", "PRP$"): words("my your her his its our their thy whose"),
    ("PRON", "PRP"): words("i me you she he him it we us they them"),
    ("CCONJ", "CC"): words("and or but"),
    ("ADP", "IN"): words("of for in on at"),
    ("PART", "POS"): frozenset(_POSSESSIVE_ENDINGS),
    ("NUM", "CD"): words("one two three four five six seven eight nine ten"),
}
_TAGS = {word: tags for tags, members in _CLOSED_CLASSES.items() for word in members}
_MODIFIER_DEPS = {"DET": "det", "PRON": "poss", "NUM": "nummod", "PROPN": "compound", "ADJ": "amod", "PUNCT": "punct"}


def split_tokens(tokens: list[Word], text: str) -> list[Word]:
    """Return the words of these tokens, which have their heads but not yet their positions and children.

    Args:
        tokens: The tokens.
        text: Their text, with spaces for what is not read. A token that is partly so keeps only its words.
    """
    marked = {token for token in tokens if not text.startswith(token.text, token.start)}
    joined = {token for token in tokens if _PARTING.search(token.text) and any(map(str.isalpha, token.text))}
    joined = {token for token in joined.union(marked, _final_pronouns(tokens)) if text[token.start : token.end].strip()}
    if not joined:
        return tokens
    usual: dict[str, Counter[Tags]] = defaultdict(Counter)
    for token in tokens:
        if token not in marked:
            usual[token.text][token.pos, token.tag, token.lemma] += 1
    return [word for token in tokens for word in (_split(token, text, usual) if token in joined else [token])]


def _final_pronouns(tokens: list[Word]) -> Iterator[Word]:
    """Yield each "I." that ends "said I.", which the tokenizer takes for an initial, and make it the subject."""
    for before, token, after in zip(tokens, tokens[1:], [*tokens[2:], None], strict=False):
        follows_a_verb = before.pos in ("VERB", "AUX")
        if token.text == "I." and before.text.islower() and (follows_a_verb or before.lower in _BEFORE_I):
            if after and len(after.text) == 2 and after.text.endswith(".") and after.text[0].isupper():
                continue  # I. M. Pei
            if follows_a_verb and not _descends(before, token):
                token.head, token.dep, token.sentence = before, "nsubj", before.sentence
            yield token


def _descends(word: Word, ancestor: Word) -> bool:
    while word is not ancestor and word.head is not word:
        word = word.head
    return word is ancestor


def _split(token: Word, text: str, usual: dict[str, Counter[Tags]]) -> list[Word]:
    pieces = [_piece(token, match, usual) for match in _PIECE.finditer(text, token.start, token.end)]
    is_marked = not text.startswith(token.text, token.start)
    is_phrase = " " in token.text
    spelt = [piece for piece in pieces if piece.pos not in ("PUNCT", "PART")] or pieces
    alike = [piece for piece in spelt if piece.pos == token.pos] or spelt
    nearest_to_head = alike[-1] if token.head.start > token.start else alike[0]
    heir = spelt[-1] if is_phrase else nearest_to_head
    position = pieces.index(heir)
    lemmas = _PIECE.findall(token.lemma)
    # The token itself becomes that piece, so that its children stay with it.
    token.lemma = lemmas[position] if is_phrase and len(lemmas) == len(pieces) else heir.lemma
    token.text, token.lower, token.start = heir.text, heir.lower, heir.start
    if not is_phrase and heir.pos != "X":
        token.pos, token.tag = heir.pos, heir.tag
    elif is_marked:
        token.pos, token.tag, token.lemma = _ordinary_tags(token)
    pieces[position] = token
    if is_phrase:
        _attach_modifiers(pieces[:position], token)
    return pieces


def _piece(token: Word, match: re.Match[str], usual: dict[str, Counter[Tags]]) -> Word:
    piece = copy(token)
    piece.text, piece.start, piece.head = match[0], match.start(), token
    piece.lower = piece.lemma = piece.text.lower()
    if not any(map(str.isalnum, piece.text)):
        piece.pos, piece.tag = "PUNCT", ":"
    elif piece.lower in _TAGS:
        piece.pos, piece.tag = _TAGS[piece.lower]
    elif piece.text[0].isdigit():
        piece.pos, piece.tag = "NUM", "CD"
    elif piece.text in usual:
        piece.pos, piece.tag, piece.lemma = usual[piece.text].most_common(1)[0][0]
    else:
        piece.pos, piece.tag = ("PROPN", "NNP") if piece.text[0].isupper() else ("X", "XX")
    piece.dep = "punct" if piece.pos == "PUNCT" else "dep"
    return piece


def _ordinary_tags(word: Word) -> Tags:
    """Look up a word that the tagger saw only with a mark on it."""
    from lemminflect import getAllLemmas

    lemmas = getAllLemmas(word.lower)
    if "VERB" in lemmas and (word.pos == "VERB" or "NOUN" not in lemmas):
        return "VERB", word.tag if word.pos == "VERB" else "VBD", lemmas["VERB"][0]
    if "NOUN" in lemmas:
        return "NOUN", "NN" if word.lower in lemmas["NOUN"] else "NNS", lemmas["NOUN"][0]
    return word.pos, word.tag, word.lower


def _attach_modifiers(modifiers: list[Word], noun: Word) -> None:
    """Parse the start of a noun phrase. What comes before a possessive ending belongs to the owner."""
    head, ending = noun, None
    for word in reversed(modifiers):
        if word.lower in _POSSESSIVE_ENDINGS:
            ending = word
            continue
        if word.pos == "X" or (word.pos == "PROPN" and head.pos != "PROPN" and word is modifiers[0] and not ending):
            word.pos, word.tag = ("NOUN", "NN") if ending else ("ADJ", "JJ")
        word.head, word.dep = head, _MODIFIER_DEPS.get(word.pos, "compound")
        if ending:
            word.dep, ending.head, ending.dep = "poss", word, "case"
            head, ending = word, None
