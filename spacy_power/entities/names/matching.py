"""Decide which proper names in a document have the same bearer.

No later step joins two bearers, so a wrong pronoun link cannot fuse two named people.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import count
from statistics import fmean, median

from spacy_power.entities.mentions.members import CastMember
from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.entities.names import evidence
from spacy_power.entities.names.evidence import Wordings
from spacy_power.entities.names.institutions import institution_bearers, institution_key
from spacy_power.entities.names.marriages import marriages
from spacy_power.entities.names.matcher import Bearer, Matcher, Use
from spacy_power.entities.names.parsing import Name, parse_name, standard_title
from spacy_power.entities.names.sharing import DOMINANCE, share_out
from spacy_power.frames.titles import MILITARY_TITLES, NOBLE_TITLES
from spacy_power.frames.words import words
from spacy_power.reader.genders import given_names

_POSSIBLY, _LIKELY, _SURELY = 0.15, 0.5, 0.9
_GENDERS = {"she": "f", "he": "m"}
# A noun with a capital serves as a name once it is used this often: "the Hatter", "the Count".
_USES_OF_A_NOUN = 5
# It is the person who has it as a title, if they are named once for every so many of its uses.
_NOUNS_FOR_A_NAME = 10
# Unlike an office, such as "the President", these stay with one person.
_RANKS = NOBLE_TITLES | MILITARY_TITLES
_LASTING_TITLES = _RANKS | words("dr professor squire judge inspector")


def assign_aliases(document: ParsedDocument) -> None:
    """Set `alias`, `personal`, `gender` and `hint` on every name, and on the nouns that serve as names."""
    wordings: Wordings = defaultdict(list)
    for mention in document.mentions:
        if mention.name:
            wordings[mention.name].append(mention)
    personal = _personal_wordings(wordings)
    people = _People(document, personal)
    numbers = count(len(document.cast))
    for bearer, mentions in people.mentions.items():
        number = people.members[bearer] if bearer in people.members else next(numbers)
        is_person = any(m.name in personal for m in mentions) or bool(bearer.gender)
        titled = next((m.gender for m in mentions if m.gender and (m.name or bearer not in people.members)), "")
        stated = _GENDERS.get(document.cast[number].pronouns or "") if bearer in people.members else None
        for mention in mentions:
            mention.alias, mention.gender, mention.hint = number, stated or titled, bearer.gender or bearer.hint
            if is_person:
                mention.personal, mention.plural = bool(mention.name), False

    others = {name: left for name, mentions in wordings.items() if (left := [m for m in mentions if not m.personal])}
    members = {institution_key(name): number for number, each in enumerate(document.cast) for name in _names_of(each)}
    for mentions in institution_bearers(document, others):
        in_cast = (m.alias if m.alias >= 0 else members.get(institution_key(m.name), -1) for m in mentions if m.name)
        number = max(in_cast) if mentions[0].name not in personal else -1
        number = next(numbers) if number < 0 else number
        usual = median(mention.kinds.person for mention in mentions)  # One slip must not make a person of a house.
        for mention in mentions:
            mention.kinds = mention.kinds._replace(person=min(mention.kinds.person, usual))
            if mention.alias < 0:
                mention.alias, mention.gender = number, ""


def _personal_wordings(wordings: Wordings) -> Wordings:
    """Pick the names of people, by what the reader makes of all their uses, and of a fuller name's."""
    chances = {name: fmean(m.kinds.person for m in mentions) for name, mentions in wordings.items()}
    parts = {word for name in wordings if chances[name] > _SURELY for word in (name.core[0], name.core[-1])}
    return {
        name: mentions
        for name, mentions in wordings.items()
        if chances[name] > (_POSSIBLY if len(name.core) == 1 and name.core[0] in parts else _LIKELY)
    }


def _with_monsieur(wordings: Wordings) -> Wordings:
    """Where there is a Madame, "M. Curie" is Monsieur Curie, and not Marie."""
    if not any({"madame", "mademoiselle", "monsieur"}.intersection(name.titles) for name in wordings):
        return wordings
    read: Wordings = defaultdict(list)
    for name, mentions in wordings.items():
        is_monsieur = len(name.words) > 1 and name.words[0] == "m" and not name.titles
        read[Name(("monsieur",), name.words[1:]) if is_monsieur else name] += mentions
    return read


def _names_of(member: CastMember) -> list[Name]:
    """Return those of a member's wordings that are proper names, the fullest first."""
    wordings = (each for each in (member.name, *member.aliases) if each.split() and each.split()[-1][0].isupper())
    return sorted(dict.fromkeys(map(parse_name, wordings)), key=lambda name: -len(name.core))


class _People:
    """The bearers of a document's personal names, each with its mentions. The cast comes first."""

    def __init__(self, document: ParsedDocument, wordings: Wordings) -> None:
        self.document = document
        self.mentions: dict[Bearer, list[Mention]] = {}
        self.members: dict[Bearer, int] = {}
        wordings = _with_monsieur(wordings)
        self._apart = evidence.wordings_apart(wordings)
        # "In Washington" is the city, even in a life of Washington.
        unclaimed = {
            name: [m for m in each if m.alias < 0 and m.kinds.place < _SURELY] for name, each in wordings.items()
        }
        uses = {self._use(name, mentions): mentions for name, mentions in unclaimed.items() if mentions}
        self.matcher = Matcher(uses)
        self._add_cast()
        for use in self.matcher.ordered():
            found = self.matcher.candidates(use)
            if len(use.name.core) == 1:
                found = [each for each in found if self._is_present(each)]
            found = found or self._member_without_surname(use) or [self.matcher.new(use)]
            subject = next((each for each in found if self._is_subject(each)), None)
            shares = {subject: uses[use]} if subject else share_out(use, uses[use], found, self.mentions)
            main = max(shares, key=lambda bearer: len(shares[bearer]))
            for bearer, mentions in shares.items():
                if bearer is main:
                    self.matcher.add(bearer, use)
                else:
                    bearer.count += len(mentions)
                self.mentions.setdefault(bearer, []).extend(mentions)
        self._add_nouns()
        self._join_renamed()

    def _use(self, name: Name, mentions: list[Mention]) -> Use:
        votes = evidence.pronoun_votes(self.document, mentions)
        return Use(
            name,
            len(mentions),
            key=name,
            apart=self._apart.get(name, frozenset()),
            gender=evidence.firm_gender(votes),
            leaning=evidence.leaning(votes, given_names().get(name.core[0], "") if name.core[1:] else ""),
            narrated=sum(mention.head.quote < 0 for mention in mentions),
            position=mentions[0].head.i,
            is_relative=evidence.is_relative(self.document, mentions[0]),
        )

    def _add_cast(self) -> None:
        claimed = defaultdict(list)
        for mention in self.document.mentions:
            claimed[mention.alias].append(mention)
        for number, member in enumerate(self.document.cast):
            gender = _GENDERS.get(member.pronouns or "", "")
            fullest, *others = _names_of(member) or [Name((), (f"member {number}",))]
            bearer = self.matcher.new(Use(fullest, 0, fullest, leaning=gender))
            bearer.gender = gender
            position = claimed[number][0].head.i if claimed[number] else 0
            for name in (fullest, *others):
                bearer.add(Use(name, 0, name, position=position))
            for name in others:
                is_full = len(name.core) > 1
                surname = name.core[-1] if is_full or name.titles else None
                self.matcher.register(
                    bearer, name, given=name.core[0] if is_full or not surname else None, surname=surname
                )
            bearer.count = len(claimed[number])
            self.members[bearer] = number
            self.mentions[bearer] = claimed[number]

    def _is_present(self, bearer: Bearer) -> bool:
        """A member whom this document does not name is no likelier than a stranger to be its "Mrs. Gardiner"."""
        if bearer not in self.members:
            return True
        member = self.document.cast[self.members[bearer]]
        return bool(bearer.count or member.subject or member.narrates)

    def _is_subject(self, bearer: Bearer) -> bool:
        return bearer in self.members and self.document.cast[self.members[bearer]].subject

    def _member_without_surname(self, use: Use) -> list[Bearer]:
        """Return the member "Nick" for "Nick Carraway", if no other full name in the text could be his."""
        core = use.name.core
        if len(core) == 1 or not self.members:
            return []
        for word in (core[0], core[-1]):
            short = Use(
                Name(use.name.titles, (word,)), use.count, use.key, use.apart, use.gender, position=use.position
            )
            found = [each for each in self.matcher.candidates(short) if each in self.members]
            found = [each for each in found if len(each.name.core) == 1 and each.name.core[0] == word]
            if len(found) == 1 and not found[0].name.titles and self.matcher.has_one_full_name(word):
                return found
        return []

    def _add_nouns(self) -> None:
        """Give "the Count" to Count Dracula, and make "the Hatter" a bearer of his own."""
        serving = defaultdict(list)
        for mention in self.document.mentions:
            if mention.form == "NOUN" and mention.alias < 0 and (noun := _as_a_name(self.document, mention)):
                serving[noun].append(mention)
        for noun, mentions in serving.items():
            if sum(m.head.has("det", ("the",)) for m in mentions) < _USES_OF_A_NOUN:
                continue
            holders = self._holders(standard_title(noun), len(mentions))
            capitalised = [mention for mention in mentions if mention.head.text.istitle()]
            if len(holders) == 1:
                self.mentions[holders[0]] += mentions
            elif not holders and sum(map(evidence.speaks_in_a_story, capitalised)) > 1:
                self.mentions[Bearer(Name((), (noun,)))] = capitalised

    def _holders(self, title: str, n_uses: int) -> list[Bearer]:
        """Return those whom a title on its own may mean, given how often it is used so."""
        titled = [each for each in self.mentions if title in _LASTING_TITLES and title in each.titles]
        titled = [each for each in titled if each.count * _NOUNS_FOR_A_NAME >= n_uses]
        most = max((each.titles[title] for each in titled), default=0)
        return [each for each in titled if each.titles[title] * DOMINANCE >= most]

    def _join_renamed(self) -> None:
        bearer_of = {m: bearer for bearer, mentions in self.mentions.items() for m in mentions if m.name}
        stated = evidence.renamings(self.document, sorted(bearer_of, key=lambda mention: mention.i))
        for pair in [*stated, *marriages(self.mentions)]:
            kept, other = sorted((bearer_of[m] for m in pair), key=lambda each: (each not in self.members, -each.count))
            genders = Counter(each.gender for each in (kept, other) if each.gender)
            if kept is not other and other not in self.members and len(genders) < 2:
                bearer_of |= dict.fromkeys(self.mentions[other], kept)
                self.mentions[kept] += self.mentions.pop(other)


def _as_a_name(document: ParsedDocument, mention: Mention) -> str:
    """Return "invisible man" for "the Invisible Man", and "" for a noun that is not like a name or a rank."""
    head = mention.head
    if head.lower in _RANKS and head.text.islower():
        is_plain = mention.first.lower == "the" and mention.first.i + 1 == head.i and not head.has("prep", ("of",))
        return head.lower if is_plain else ""
    if mention.plural or not head.text.istitle() or head.has("prep", ("of",)) or head.child("poss"):
        return ""
    if head.child("det") and not head.has("det", ("the",)):
        return ""
    words = document.tree.words[mention.first.i : head.i + 1]
    return " ".join(word.lower for word in words if word.text.istitle() and word.lower != "the")
