"""The right agent and theme of each verb, as PropBank and GUM imply them.

Our roles are grammatical where PropBank's are not: the hearer in "told her" is a theme and the subject of "fell" is an
agent. So PropBank's labels are read together with the gold dependencies, and a role that the two leave in doubt, such
as a preposition's object, is not learned from.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from spacy_power.training.metrics.conllu import GoldWord, Sentence, read_conllu
from spacy_power.training.metrics.ewt import GoldSentence, Proposition

# For a verb's offset and a role, the offsets of the words that may count as its head. Empty means that it has none.
Labels = dict[tuple[int, str], set[int]]

_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM", "DET")


class Labelled(NamedTuple):
    """A text and its verbs' roles."""

    text: str
    labels: Labels


def from_propbank(sentence: GoldSentence) -> Labels:
    """Return the roles in a sentence of the web treebank."""
    words = dict(enumerate(sentence.words, start=1))
    return {
        (verb.offset, role): _with_parts(words, heads)
        for proposition in sentence.propositions or ()
        if (verb := words[proposition.position + 1]).upos == "VERB"
        for role, heads in _propbank_roles(words, proposition).items()
    }


def _propbank_roles(words: Sentence, proposition: Proposition) -> dict[str, list[int]]:
    verb = proposition.position + 1
    heads = {
        label: next((i + 1 for i in places if words[i + 1].head - 1 not in places and words[i + 1].upos != "PUNCT"), 0)
        for label, places in proposition.arguments
    }
    first, second = heads.get("ARG0"), heads.get("ARG1")
    subjects = _children(words, verb, "nsubj")
    objects = _children(words, verb, "dobj") or _children(words, verb, "nsubjpass") or _children(words, verb, "iobj")
    participle = proposition.tag == "VBN" and not subjects and not _children(words, verb, "aux")
    passive = participle or "Voice=Pass" in words[verb].columns[5]
    if proposition.sense.endswith(".LV") or first in objects:
        return {}
    roles = {}
    if first:
        if _is_phrase(words, first) and _preposition(words, first, verb) in ("", "by"):
            roles["agent"] = [first]
    elif passive:
        roles["agent"] = []
    elif second and second not in objects and _is_phrase(words, second) and not _preposition(words, second, verb):
        # Whoever falls or arrives is ARG1.
        roles["agent"], second = [second], None
    elif "Mood=Imp" in words[verb].columns[5]:
        # Otherwise PropBank often leaves out an understood subject: "after escaping, he hid".
        roles["agent"] = []
    if second and _is_phrase(words, second) and not _preposition(words, second, verb):
        roles["theme"] = [second]
    elif objects:
        if all(_is_phrase(words, i) and words[i].columns[4] not in ("WDT", "WP") for i in objects):
            roles["theme"] = objects
    elif not second or words[second].upos == "VERB" or words[second].head == verb:
        roles["theme"] = []
    return roles


def from_gum(folder: Path) -> Iterator[Labelled]:
    """Yield GUM's documents. Its enhanced dependencies leave out many understood arguments, so few roles are empty."""
    for document in (found for path in sorted(folder.glob("*.conllu")) for found in read_conllu(path)):
        labels: Labels = {}
        for words in document.sentences:
            labels |= {slot: _with_parts(words, heads) for slot, heads in _gum_roles(words).items()}
        yield Labelled(document.text, labels)


def _gum_roles(words: Sentence) -> dict[tuple[int, str], list[int]]:
    arcs: dict[tuple[int, str], list[int]] = defaultdict(list)
    for i, word in words.items():
        for head, _, label in (arc.partition(":") for arc in word.columns[8].split("|")):
            if head.isdigit():
                arcs[int(head), label.removesuffix(":xsubj")].append(i)
    roles = {}
    for i, verb in words.items():
        if verb.upos != "VERB":
            continue
        agents = arcs[i, "nsubj"] + arcs[i, "obl:agent"]
        themes = arcs[i, "obj"] or arcs[i, "nsubj:pass"] or arcs[i, "iobj"]
        if agents or arcs[i, "nsubj:pass"] or "Mood=Imp" in verb.columns[5]:
            roles[verb.offset, "agent"] = agents
        if themes or (verb.columns[4] != "VBN" and not verb.columns[7].startswith(("acl", "xcomp", "conj"))):
            roles[verb.offset, "theme"] = themes
    return roles


def _children(words: Sentence, head: int, *labels: str) -> list[int]:
    return [i for i, word in words.items() if word.head == head and word.columns[7] in labels]


def _is_phrase(words: Sentence, i: int) -> bool:
    """Whether a word heads a noun phrase, and not a clause such as "that he is a fool"."""
    return words[i].upos in _NOMINAL and not _children(words, i, "cop", "nsubj")


def _preposition(words: Sentence, i: int, verb: int) -> str:
    """Return the preposition by which a word hangs on the verb, or ""."""
    marks: list[GoldWord] = [words[mark] for mark in _children(words, i, "case") if mark < i]
    return marks[0].columns[1].lower() if marks and words[i].head == verb else ""


def _with_parts(words: Sentence, heads: list[int]) -> set[int]:
    """Treebanks and parsers differ on the head of a name or a list, so any part of one counts."""
    parts = list(heads)
    for i in parts:
        parts += _children(words, i, "conj", "name", "flat")
    return {words[i].offset for i in parts}
