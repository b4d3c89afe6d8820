"""Label the events of EWT and GUM, from their gold trees, PropBank's roles, and people's ratings of what happened."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from spacy_power.entities.tables import MOSTLY, UNKNOWN_NOUN, nouns
from spacy_power.frames.words import PRONOUNS, words
from spacy_power.training.metrics.conllu import GoldDoc, gold_mentions, read_conllu
from spacy_power.training.metrics.ewt import GoldSentence, read_ewt
from spacy_power.training.reader.marked import Marked, stances
from spacy_power.training.reader.mentions import kinds_of
from spacy_power.training.reader.phrases import Phrases

_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM")
_AIMED = words("against at on upon to")
_NEGATIVES = words("not never no nobody nothing none neither without")
# In a sentence with none of these, nothing is negated.
_DENYING = re.compile(
    r"(?i)n['’]t\b|\b(?:(?:do|did|does|ca|wo|is|was|have|\w+ould)nt|(?:can)?not|no(?:r|ne|body|thing)?|never|neither"
    r"|without|hardly|unable|(?:fail|refus|den[iy]|declin|prevent|avoid|stop|forg[eo]t|forb[ia]d)\w*)\b"
)
# These say who someone is, or qualify a statement, and are no states.
_NO_STATE = words(
    "about asexual bisexual black brown due enough female first foreign gay heterosexual homosexual indigenous last "
    "lesbian likely male native next old only queer same straight such trans transgender unlikely white worth"
)


def read_web_treebank(folder: Path, split: str) -> Iterator[Marked]:
    """Yield the documents of EWT."""
    annotated = {sentence.text: sentence for sentence in read_ewt(folder, split)}
    for document in read_conllu(folder / "enhanced" / f"{split}.conllu"):
        marked = _start("ewt", document)
        for sentence in document.sentences:
            text = document.text[sentence[1].offset : sentence[len(sentence)].end]
            _Events(marked, Phrases(sentence), annotated.get(text)).mark()
        yield marked


def read_gum(path: Path) -> Iterator[Marked]:
    """Yield a document of GUM, with its entities."""
    for document in read_conllu(path):
        marked = _start("gum", document)
        entities = defaultdict(set)
        for sentence in document.sentences:
            phrases = Phrases(sentence)
            _Events(marked, phrases, None).mark()
            # Of the mentions with one head, the shortest comes last.
            spans = sorted(gold_mentions(sentence), key=lambda span: span[0] - span[1])
            heads = {
                next((i for i in range(a, b + 1) if not a <= sentence[i].head <= b), b): rest for a, b, *rest in spans
            }
            for i, (entity, kind) in heads.items():
                if marked.tags["form"].get(last := phrases.last(i)) and sentence[i].head not in phrases.names.get(
                    i, ()
                ):
                    word = sentence[i]
                    acts = word.relation == "nsubj" and sentence[word.head].upos == "VERB"
                    marked.tags["kind"][last] = kinds_of(str(kind), word.lemma, "Plur" in word.columns[5], acts)
                    entities[entity].add(last)
        for mentions in entities.values():
            marked.entity(mentions)
        yield marked


def _start(source: str, document: GoldDoc) -> Marked:
    marked = Marked(source, document.text)
    marked.otherwise = {"trigger": [""], "form": [""]}
    return marked


class _Events:
    """Labels one sentence. Without PropBank, what a tree cannot say is left unknown."""

    def __init__(self, marked: Marked, phrases: Phrases, annotated: GoldSentence | None) -> None:
        self.marked, self.phrases, self.words = marked, phrases, phrases.words
        self.text = marked.text[self.words[1].offset : self.words[len(self.words)].end]
        self.arguments: set[int] = set()
        self.arcs: dict[tuple[int, str], list[int]] = defaultdict(list)
        for i, word in self.words.items():
            for head, _, label in (arc.partition(":") for arc in word.columns[8].split("|")):
                if head.isdigit() and (word.upos in (*_NOMINAL, "ADJ", "DET", "SYM") or label == "xcomp"):
                    self.arcs[int(head), label].append(i)
        self.has_propbank = bool(annotated and annotated.propositions is not None)
        self.numbered: dict[int, dict[str, list[int]]] = {}
        self.ratings: dict[int, set[bool]] = {}
        if annotated:
            at = {word.offset - self.words[1].offset: i for i, word in self.words.items()}
            own = [at.get(word.offset, 0) for word in annotated.words]
            self.ratings = {own[i]: set(votes) for i, votes in annotated.ratings.items()}
            for proposition in annotated.propositions or ():
                roles = self.numbered[own[proposition.position]] = defaultdict(list)
                for label, span in proposition.arguments:
                    roles[label] += self._heads({own[i] for i in span} - {0})

    def mark(self) -> None:
        for i, word in self.words.items():
            is_linked = bool(self.phrases.children(i, "cop")) or word.relation == "xcomp"
            if (
                word.upos == "VERB"
                and word.lemma != "be"
                and word.relation not in ("amod", "case", "compound", "fixed")
            ):
                if self._is_auxiliary(i):
                    continue
                self._verb(i)
            elif (
                word.upos == "ADJ" and (is_linked or word.relation == "conj") and self._arcs(i, "nsubj", "nsubj:xsubj")
            ):
                if word.lemma not in _NO_STATE and word.columns[2].islower():
                    others = [c for c in self.phrases.children(i, "obl") if self._may_be_someone(c)]
                    self._event(i, "state", self._arcs(i, "nsubj", "nsubj:xsubj"), [], [], others)
            elif word.upos == "NOUN":
                roles = self.numbered.get(i, {})
                if is_linked and self.phrases.preposition(i):
                    self.marked.tags["trigger"][word.offset] = ["", "state"]
                elif roles.get("ARG0") or roles.get("ARG1"):
                    self._event(i, "noun", roles["ARG0"], roles["ARG1"], [], roles["ARG2"])
                elif not self.has_propbank:
                    self.marked.tags["trigger"][word.offset] = ["", "noun"]
                if is_linked:  # For `usage`: "if he were an officer"
                    self.marked.tags["stance"][word.offset] = self._stance(i)
            if PRONOUNS.get(word.lemma) in ("I", "we", "she", "he") and word.upos == "PRON":
                self.marked.tags["kind"][word.end - 1] = kinds_of("person", word.lemma, word.lemma in ("we", "our"))
        self.phrases.mark(self.marked, self.arguments)

    def _is_auxiliary(self, i: int) -> bool:
        """Whether it is "going to", "have to" or the like."""
        following = self.words.get(i + 1)
        is_marker = self.words[i].columns[1].lower() in ("going", "gon", "used", "got") or self.words[i].lemma == "have"
        return is_marker and following is not None and following.upos == "PART" and following.lemma == "to"

    def _verb(self, i: int) -> None:
        roles = self.numbered.get(i, defaultdict(list))
        undergoers, objects = self._arcs(i, "nsubj:pass", "nsubj:pass:xsubj"), self._arcs(i, "obj")
        passive = "Voice=Pass" in self.words[i].columns[5] or bool(undergoers)
        agents = self._arcs(i, "obl:agent") if passive else self._arcs(i, "nsubj", "nsubj:xsubj")
        if passive:
            undergoers = undergoers or self._arcs(i, "nsubj", "nsubj:xsubj")
        agents = agents or [each for each in roles["ARG0"] if each not in (*objects, *undergoers)]
        recipients = self._arcs(i, "iobj") + undergoers
        themes, targets = (objects, recipients) if objects else (recipients, [])
        unsure = []
        if not themes and (roles["ARG0"] or passive):
            themes = [each for each in roles["ARG1"] if each not in agents]
        elif not themes and not agents and roles["ARG1"] and not self.phrases.preposition(roles["ARG1"][0]):
            agents = roles["ARG1"]  # "Snow falling on the hills"
        for each in self.phrases.children(i, "obl"):
            preposition = self.phrases.preposition(each)
            if each not in themes and self._may_be_someone(each):
                if preposition in _AIMED and self.words[each].upos != "PROPN" and self.has_propbank:
                    targets.append(each)
                elif preposition in _AIMED or preposition == "from":
                    unsure.append(each)
        self._event(i, "verb", agents, themes, targets, unsure)
        offset = self.words[i].offset
        self.marked.tags["voice"][offset] = ["passive" if passive else "active"]
        for role, found in (("agent", agents), ("theme", themes)):
            if not (found or self.has_propbank):
                self.marked.closed[role].discard(offset)

    def _event(
        self, i: int, trigger: str, agents: list[int], themes: list[int], targets: list[int], unsure: list[int]
    ) -> None:
        offset = self.words[i].offset
        self.marked.tags["trigger"][offset] = [trigger]
        self.marked.tags["stance"][offset] = self._stance(i)
        doubtful = [self.phrases.last(each) for each in unsure]
        for role, found in (("agent", agents), ("theme", themes), ("target", targets)):
            heads = [self.phrases.counted(each) for each in found]
            heads += [c for head in {*found, *heads} for c in self.phrases.children(head, "conj") if self._is_noun(c)]
            heads = [head for head in map(self.phrases.counted, heads) if self.words[head].lemma not in _NEGATIVES]
            self.arguments.update(heads)
            self.marked.link(role, offset, map(self.phrases.last, heads), doubtful if role != "agent" else ())
        near = {*themes, *self.phrases.children(i, "obl", "nmod")}
        owners = [c for each in near for c in self.phrases.children(each, "nmod:poss", "nmod", "compound")]
        self.marked.link("owner", offset, [], map(self.phrases.last, owners))

    def _stance(self, i: int) -> set[str]:
        near = [c for c in self.phrases.children(i) if self.words[c].relation not in ("discourse", "conj", "parataxis")]
        near += [d for c in self.phrases.children(i, "nsubj", "obj") for d in self.phrases.children(c, "det")]
        denied = any(self.words[c].lemma in _NEGATIVES for c in near)
        negated = [True] if denied else [False, True] if _DENYING.search(self.text) else [False]
        is_asked = re.search(r"\?|\b(?:whether|if|wh\w+|how)\b", self.text, re.IGNORECASE)
        known = stances(("actual", "hypothetical", "question") if is_asked else ("actual", "hypothetical"), negated)
        auxiliaries = {self.words[c].lemma for c in self.phrases.children(i, "aux")}
        is_root, rating = self.words[i].relation == "root", self.ratings.get(i)
        if is_root and self.text.endswith("?") and rating != {True}:
            return stances(["question"], negated)
        if rating == {True}:
            return known & {"actual"}
        if auxiliaries & {"will", "shall", "should", "might", "may"} or "Mood=Imp" in self.words[i].columns[5]:
            return known - stances(["actual"])
        if is_root and auxiliaries <= {"do", "have", "be"} and (denied or not rating):
            return known & stances(["actual"])
        return known - {"actual"} if rating == {False} else known

    def _arcs(self, i: int, *labels: str) -> list[int]:
        return [each for label in labels for each in self.arcs[i, label]]

    def _heads(self, span: set[int]) -> list[int]:
        return [i for i in sorted(span) if self.words[i].head not in span and self._is_noun(i)][:1]

    def _is_noun(self, i: int) -> bool:
        return self.words[i].upos in _NOMINAL and not self.phrases.children(i, "cop", "nsubj")

    def _may_be_someone(self, i: int) -> bool:
        word = self.words[self.phrases.counted(i)]
        noun = nouns().get(word.lemma, UNKNOWN_NOUN)
        return word.upos == "PROPN" or PRONOUNS.get(word.lemma, "it") != "it" or noun.person + noun.group >= MOSTLY
