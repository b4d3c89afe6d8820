"""Give each cluster the name and the pronouns that the text uses for it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from spacy_power.entities.dialogue.speakers import speakers_of
from spacy_power.entities.linking.clusters import Cluster
from spacy_power.entities.linking.kinds import Kind
from spacy_power.entities.linking.linker import Links
from spacy_power.entities.linking.syntax import is_predicate
from spacy_power.entities.mentions.members import Pronouns
from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.entities.names.comparing import Core
from spacy_power.entities.names.parsing import in_order, without_trailer
from spacy_power.entities.tables import nouns
from spacy_power.entities.words import GIVEN_NAME_TITLES
from spacy_power.frames.titles import (
    KINSHIP_TITLES,
    MILITARY_TITLES,
    NAME_PARTICLES,
    NOBLE_TITLES,
    SURE_TITLES,
    is_title,
)
from spacy_power.frames.word import Word
from spacy_power.reader.genders import given_names

_TITLES_OF_ADDRESS = SURE_TITLES | GIVEN_NAME_TITLES | KINSHIP_TITLES | MILITARY_TITLES | NOBLE_TITLES
# Among this many mentions by name, a wording that occurs once may be a slip.
_MANY = 20
# So may one that occurs once more in every so many.
_HUNDREDS = 400
# A person is introduced within this many mentions by name.
_OPENING = 3
_LONGEST_INITIALS = 3
_MOSTLY_WE = 0.8
# A noun outvotes a word with a capital if it is used this many times as often.
_OUTVOTES = 5


class Label(NamedTuple):
    """How an entity is presented; see `Entity`. The name has no suffix yet."""

    name: str
    kind: Kind
    pronouns: Pronouns | None
    named_by: Literal["name", "noun", "pronoun"]
    narrator: bool
    in_cast: bool = False


class Namer:
    """Labels the clusters of one document.

    Attributes:
        speakers: Who says each word of a turn.
    """

    def __init__(self, document: ParsedDocument, links: Links) -> None:
        self.document, self.links = document, links
        self.speakers = speakers_of(document, links.turns)
        bearers = {(m.alias, m.name.core[-1]) for m in document.mentions if m.personal and m.name}
        bearers |= {(m.alias, m.name.core[0]) for m in document.mentions if m.personal and m.name}
        self._bearers = Counter(word for _, word in bearers)
        self._surnames = {m.name.core[-1] for m in document.mentions if m.personal and m.name and m.name.titles}

    def label(self, cluster: Cluster) -> Label:
        """Return a cluster's label."""
        mentions = sorted(cluster.mentions, key=lambda mention: mention.i)
        kind = self.links.kinds[cluster]
        narrator = any(m.family == "I" and m.head.quote < 0 and m.head.tale < 0 for m in mentions)
        pronouns = _pronouns(mentions)
        if members := [
            self.document.cast[alias] for alias in sorted(cluster.aliases) if alias < len(self.document.cast)
        ]:
            return Label(members[0].name, kind, members[0].pronouns or pronouns, "name", narrator, in_cast=True)
        families = Counter(mention.family for mention in mentions)
        if families["we"] > _MOSTLY_WE * len(mentions) >= _MANY:
            # One "we are friends" does not name them all.
            return Label(self._we(mentions), kind, pronouns, "pronoun", narrator)
        labels = [
            self.document.text_of(m) for m in mentions if m.head.kind == "name" and m.name and " " in m.name.words[0]
        ]
        if labels:
            return Label(_in_usual_case(_commonest(labels)), kind, pronouns, "name", narrator)
        if (names := [m for m in mentions if m.name]) and not _is_passing_address(names, mentions):
            name = self._proper_name(names)
            return Label(
                in_order(without_trailer(name)) if names[0].personal else name, kind, pronouns, "name", narrator
            )
        if joined := next((m for m in mentions if m.members), None):
            parts = [self._member_name(member, cluster) for member in joined.members]
            return Label(f"{', '.join(parts[:-1])} and {parts[-1]}", kind, pronouns, "noun", narrator)
        described = [m for m in mentions if m.form == "NOUN"]
        referring = [m for m in described if not is_predicate(m)]
        if not narrator and (referring or len(described) == len(mentions)):
            # Of "the officer" and "the young officer", the commoner; on a tie, the earlier.
            phrases = Counter(self._noun_phrase(m) for m in referring or described)
            return Label(phrases.most_common(1)[0][0], kind, pronouns, "noun", narrator)
        words = Counter(m.key for m in mentions if m.form == "PRONOUN")
        word = "I" if narrator else words.most_common(1)[0][0]
        return Label(self._we(mentions) if word == "we" else word, kind, pronouns, "pronoun", narrator)

    def _we(self, mentions: list[Mention]) -> str:
        """Return "we (Dana Reyes)", if the text says who says it."""
        word = next(m for m in mentions if m.family == "we").head
        speaker = self.speakers.get(word) or (self.links.narration.voices[word.i].speaker if word.quote < 0 else None)
        cluster = self.links.clusters[speaker] if speaker else None
        if not cluster or any(m.family == "we" or m.members for m in cluster.mentions):
            return "we"
        label = self.label(cluster)
        return "we" if label.named_by == "pronoun" else f"we ({label.name})"

    def _member_name(self, member: Mention, whole: Cluster) -> str:
        cluster = self.links.clusters[member]
        nested = cluster is whole or any(mention.members for mention in cluster.mentions)
        return self.document.text_of(member) if nested else self.label(cluster).name

    def _proper_name(self, mentions: list[Mention]) -> str:
        """Choose the fullest wording that the text introduces someone by, or else uses most."""
        forms: dict[Core, list[Mention]] = defaultdict(list)
        for mention in mentions:
            if mention.name:
                forms[mention.name.core].append(mention)
        if not mentions[0].personal:
            return _commonest([self.document.text_of(m) for m in forms[max(forms, key=len)]])
        sound = list(forms) if len(mentions) < _MANY else self._sound_forms(forms, mentions)
        sound = [core for core in sound if not _has_stray_initial(core, forms)]
        core = max(sound or forms, key=lambda core: (len(core) > 1, len(forms[core]), len(core), len(core[0])))
        opening = next((each for each in sound if len(each) > 1), core)
        if len(opening) > len(core) and opening[-1] == core[-1] and min(map(len, opening)) > 1:
            core = opening
        wordings = forms[core]
        titled = [m for m in wordings if m.name and m.name.titles]
        if titled and self._needs_title(core, titled, wordings):
            name = _commonest([self._in_full(m) for m in titled])
        else:
            name = _commonest([self._without_titles(m) for m in wordings])
        return _in_usual_case(name)

    def _sound_forms(self, forms: dict[Core, list[Mention]], mentions: list[Mention]) -> list[Core]:
        """Return the forms that may name someone with many mentions. A slip of the parser must not."""
        usual = {core for core, each in forms.items() if len(core) == 1 or len(each) > 1 + len(mentions) // _HUNDREDS}
        known = {word for core in usual if len(forms[core]) > 1 for word in core}
        sound = []
        for core, (first, *_) in forms.items():
            *leading, last = core
            is_given = all(word in known or word in given_names() or len(word) == 1 for word in leading)
            introduces = first in mentions[:_OPENING] and first.kinds.likeliest == "person"
            is_of_family = last not in known and self._bearers[last] > 1 and last in self._surnames
            if core in usual or {*core} <= known or (is_given and (introduces or is_of_family)):
                sound.append(core)
        return sound

    def _needs_title(self, core: Core, titled: list[Mention], wordings: list[Mention]) -> bool:
        """Whether the title tells this person from another, or is all that the text has for a given name."""
        names = [m.name for m in titled if m.name]
        titles = {title for name in names for title in name.standard_titles}
        always = len(titled) == len(wordings)
        if names[0].words[0] == "of":
            return True
        if len(core) > 1:
            is_husbands = given_names().get(core[0]) == "m" or len(core[0]) == 1 or self._bearers[core[0]] > 1
            return "mrs" in titles and always and is_husbands
        is_usual = 2 * len(titled) > len(wordings) and not titles.isdisjoint(_TITLES_OF_ADDRESS)
        is_royal = not titles.isdisjoint(NOBLE_TITLES) and len(titled) * _MANY > len(wordings)
        return is_usual or is_royal or (self._bearers[core[0]] > 1 and len(titled) * _MANY > len(wordings))

    def _in_full(self, mention: Mention) -> str:
        """Return "Mr. Lee" for the first half of "Mr. and Mrs. Lee"."""
        return " ".join([self.document.text_of(mention), *_borrowed_words(mention)])

    def _without_titles(self, mention: Mention) -> str:
        if _borrowed_words(mention):
            return self._in_full(mention)
        return self._without(mention, lambda word: is_title(word) or word.lower in (".", "the"))

    def _without(self, mention: Mention, skip: Callable[[Word], bool]) -> str:
        words = self.document.tree.words[mention.first.i : mention.last.i + 1]
        first = next((word for word in words if not skip(word)), words[-1])
        return " ".join(self.document.tree.text[first.start : mention.last.end].split()).strip("_")

    def _noun_phrase(self, mention: Mention) -> str:
        head = mention.head
        lead = [
            c.right for c in head.children if c.i < head.i and (c.dep in ("det", "predet", "nummod") or c.tag == "PRP$")
        ]
        start = max(lead, default=mention.first.i if mention.first.lower == "the" else -1)
        text = self._without(mention, lambda word: word.i <= start or not word.text[0].isalnum())
        opener = self.document.tree.words[min(max(start + 1, mention.first.i), head.i)]
        # A capital that only starts the sentence is no part of the name.
        plain = opener.pos != "PROPN" and text[1:2].islower() and self.document.tree.words[opener.i - 1].text != "the"
        return text[:1].lower() + text[1:] if plain else text


def _borrowed_words(mention: Mention) -> list[str]:
    """Return the words that a bare title takes from the name after it, or none."""
    if mention.name and is_title(mention.last) and mention.last.lower.rstrip(".") != mention.key:
        return [word if word == "of" or word in NAME_PARTICLES else word.title() for word in mention.name.words]
    return []


def _in_usual_case(name: str) -> str:
    """A signature or a label may be the only place with the full name."""
    return name.title().replace("'S ", "'s ") if name.isupper() and len(name) > _LONGEST_INITIALS else name


def _has_stray_initial(core: Core, forms: Iterable[Core]) -> bool:
    """Whether "M. Reed" is a form of someone who is "Walter" too, so that the letter is no part of his name."""
    given = {each[0][0] for each in forms if len(each) == 1 and each != core[-1:] and each[0] in given_names()}
    return len(core) == 2 and len(core[0]) == 1 and bool(given) and core[0] not in given


def _is_passing_address(names: list[Mention], mentions: list[Mention]) -> bool:
    """Whether its only name is an ordinary word that someone once calls it by: "Countryman" for the huntsman."""
    is_ordinary = all(
        m.name and len(m.name.words) == 1 and m.key in nouns() and m.key not in given_names() and not m.name.titles
        for m in names
    )
    described = Counter(m.key for m in mentions if m.form == "NOUN")
    return is_ordinary and max(described.values(), default=0) >= _OUTVOTES * len(names)


def _commonest(texts: list[str]) -> str:
    """Prefer "Darcy" to a heading's "DARCY"."""
    counts = Counter(texts)
    return max(counts, key=lambda text: (not text.isupper(), counts[text]))


def _pronouns(mentions: list[Mention]) -> Pronouns | None:
    counts = Counter(mention.family for mention in mentions)
    options: tuple[Pronouns, ...] = ("she", "he", "they")
    commonest = max(options, key=counts.__getitem__)
    tied = sum(counts[option] == counts[commonest] for option in options[:2]) > 1
    return None if tied or not counts[commonest] else commonest
