"""Match the names of organisations and places."""

from __future__ import annotations

import re
from collections import defaultdict

from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.entities.names.evidence import Wordings
from spacy_power.entities.names.parsing import Name
from spacy_power.entities.words import COMPANY_SUFFIXES, LEGAL_SUFFIXES, PLACE_ALIASES

_SMALL_WORDS = frozenset({"of", "the", "and", "for", "on", "in", "de"})


def institution_bearers(document: ParsedDocument, wordings: Wordings) -> list[list[Mention]]:
    """Group the names of organisations and places: "Apple Inc." with "Apple", and acronyms with what they spell."""
    keys = {name: institution_key(name) for name in wordings}
    spelt: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    shortened: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for name, key in keys.items():
        if len(key) > 1:
            spelt["".join(word[0] for word in key if word not in _SMALL_WORDS)].add(key)
            spelt["".join(word[0] for word in key)].add(key)
        for mention in wordings[name]:
            after = document.tree.words[mention.last.i + 1 : mention.last.i + 4]
            if len(after) == 3 and (after[0].text, after[2].text) == ("(", ")") and after[1].text.isupper():
                spelt[after[1].lower.replace(".", "")] = {key}
        if len(key) > 1 and name.words[-1] in COMPANY_SUFFIXES:
            shortened[key[0]].add(key)
    bearers: dict[tuple[str, ...], list[Mention]] = defaultdict(list)
    for name, key in keys.items():
        long_forms = spelt if wordings[name][0].head.text.isupper() else shortened
        meanings = long_forms[key[0]] if len(key) == 1 else set()
        bearers[min(meanings) if len(meanings) == 1 else key] += wordings[name]
    return list(bearers.values())


def wording_key(text: str) -> str:
    """Return what is left of a name or a noun phrase across documents, where only spelling and "Inc." may differ."""
    parts = re.sub(r"^the |\.", "", text.casefold()).replace("’", "'").split()
    if len(parts) > 1 and parts[-1] in LEGAL_SUFFIXES and text[0].isupper():
        parts = [*parts[:-2], parts[-2].rstrip(",")]
    return " ".join(PLACE_ALIASES.get(tuple(part for part in parts if part != "of"), parts))


def institution_key(name: Name) -> tuple[str, ...]:
    """Return what the ways of writing a name have in common: ("apple",) for "Apple Inc."."""
    words = tuple(word for word in name.titles + name.words if word not in ("of", "the")) or name.words
    while len(words) > 1 and words[-1] in COMPANY_SUFFIXES:
        words = words[:-1]
    return PLACE_ALIASES.get(words, words)
