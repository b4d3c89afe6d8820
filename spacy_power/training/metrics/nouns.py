"""Are the people who are ARG0 and ARG1 of PropBank's nouns found as their agents and themes?

People and organisations are told by a rough test of their words. A credit is right if its head lies in the gold phrase,
and wrong if PropBank has no such role. The baseline takes the possessor and "by" for agents and "of" for themes, of
every noun that PropBank's frame files list beside a verb.
"""

import re
import tarfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Token

from spacy_power.frames.words import words
from spacy_power.training.metrics.counts import Counts
from spacy_power.training.metrics.ewt import GoldSentence, read_ewt
from spacy_power.training.metrics.roles import Role, framed_roles

Phrases = dict[tuple[int, str], range]  # the noun's offset and a role -> the offsets at which the phrase's words start

_ROLES = {"ARG0": "agent", "ARG1": "theme"}
_PEOPLE = words(
    "i me my we us our you your he him his she her they them their "
    "police people government army troops forces staff president company soldiers civilians workers"
)


def noun_scores(nlp: Language, folder: Path) -> dict[str, float]:
    """Score a pipeline with triggers="all" on the treebank's development split, beside the baseline."""
    sentences = [sentence for sentence in read_ewt(folder, "dev") if sentence.propositions is not None]
    listed = _listed_nouns(folder)
    system = baseline = Counts()
    for doc, sentence in nlp.pipe(((s.text, s) for s in sentences), as_tuples=True, batch_size=32):
        gold = gold_people(doc, sentence)
        of_nouns = (role for role in framed_roles(doc) if role[0].pos_ in ("NOUN", "PROPN"))
        system = system.plus(*judge(of_nouns, gold))
        baseline = baseline.plus(*judge(_plain_roles(doc, listed), gold))
    return {"nouns_f1": system.f1, "nouns_baseline_f1": baseline.f1}


def gold_people(doc: Doc, sentence: GoldSentence) -> Phrases:
    """Return the agents and themes of a sentence's nouns that are people or organisations."""
    offsets = [word.offset for word in sentence.words]
    phrases = {
        (offsets[noun.position], _ROLES[label]): range(offsets[places[0]], offsets[places[-1]] + 1)
        for noun in sentence.propositions or ()
        for label, places in noun.arguments
        if noun.tag.startswith("NN") and label in _ROLES
    }
    return {slot: phrase for slot, phrase in phrases.items() if _names_someone(doc, phrase)}


def judge(found: Iterable[Role], gold: Phrases) -> Counts:
    """Count the roles found for people against the gold's. Several people in one phrase count once."""
    credited = {((noun.idx, role), head.idx) for noun, role, head in found if is_person(head)}
    inside = {(slot, head) for slot, head in credited if head in gold.get(slot, ())}
    right = len({slot for slot, _ in inside})
    return Counts(right, right + len(credited - inside), len(gold))


def is_person(token: Token) -> bool:
    """Whether a word plainly means people or an organisation."""
    return token.lower_ in _PEOPLE or (token.pos_ == "PROPN" and token.ent_type_ in ("PERSON", "ORG", "NORP"))


def _names_someone(doc: Doc, phrase: range) -> bool:
    span = doc.char_span(phrase.start, phrase.stop, alignment_mode="expand") if phrase and phrase.start >= 0 else None
    if not span:
        return False
    return is_person(span.root) or (span.root.pos_ == "ADP" and any(map(is_person, span.root.rights)))


def _listed_nouns(folder: Path) -> set[str]:
    with tarfile.open(folder / "frames-3.1.tar.gz") as archive:
        files = (archive.extractfile(member) for member in archive if member.name.endswith(".xml"))
        text = "".join(file.read().decode() for file in files if file)
    with_verb = (block for block in re.findall(r"<aliases>.*?</aliases>", text, re.DOTALL) if 'pos="v"' in block)
    return {noun for block in with_verb for noun in re.findall(r'pos="n"[^>]*>([^<]+)', block)}


def _plain_roles(doc: Doc, listed: set[str]) -> Iterator[Role]:
    for noun in (token for token in doc if token.pos_ == "NOUN" and token.lemma_ in listed):
        for child in noun.children:
            if child.dep_ == "poss":
                yield noun, "agent", child
            elif child.lower_ in ("of", "by"):
                yield from ((noun, "theme" if child.lower_ == "of" else "agent", head) for head in child.rights)
