"""Tell the names of people from those of places, firms and storms."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from spacy_power.entities.mentions.finding import Mention, ParsedDocument
from spacy_power.entities.names.evidence import Wordings, firm_gender, pronoun_votes, speaks_in_a_story
from spacy_power.entities.names.parsing import Name
from spacy_power.entities.tables import NEARLY_ALWAYS, UNKNOWN_NOUN, given_names, nouns
from spacy_power.entities.words import THING_SUFFIXES
from spacy_power.frames.titles import NOBLE_TITLES

_LOCATIVES = frozenset({"in", "at", "near", "into", "across", "outside", "throughout"})
_PLACE_LABELS = ("GPE", "LOC", "FAC", "NORP", "LANGUAGE")
# The entity recogniser misses many people, and invents few.
_LABELLED_SHARE = 1 / 3
_LONGEST_UNLABELLED = 3
# Of this many uses of a person's name, a larger share than this do or own something.
_OFTEN, _SELDOM = 8, 0.15


def personal_wordings(document: ParsedDocument, wordings: Wordings, cast: Iterable[Name] = ()) -> Wordings:
    """Pick the names of people. Entity labels are often wrong, so one sure use speaks for the others."""
    # After "Hurricane Dorian" or "Ford Motor Company", the short name is theirs unless a person has it too.
    taken = {name.words[-1] for name in wordings if name.known_as == "thing"}
    taken |= {name.words[0] for name in wordings if name.known_as == "organization" and len(name.words) > 1}
    sure = {
        name
        for name, mentions in wordings.items()
        if any(mention.head.kind == "name" for mention in mentions)
        or _behaves_like_a_person(document, name, mentions)
        or (_looks_personal(name, mentions) and (name.titles or len(name.words) > 1 or name.words[0] not in taken))
    }
    # The "Norway" of the Prince of Norway is still the country.
    telling = [name for name in sure if not (name.words[0] == "of" and Name((), name.core).known_as)]
    telling += [name for name in cast if name not in wordings and (name.titles or name.core[0] in given_names())]
    known = {name.core for name in telling} | {(word,) for name in telling for word in (name.core[0], name.core[-1])}
    called = {name.core[0] for name in telling if len(name.core) == 1}
    with_article = {name.core[-1] for name in sure if _has_article(wordings[name])}

    def is_another_form(name: Name, mentions: list[Mention]) -> bool:
        if _has_article(mentions):
            return name.core[-1] in with_article and not name.known_as
        # "Harold Harlow" is a person where "Harlow" or "Harold" is, unless he is "Harold Square".
        is_longer = (
            not name.known_as and not _is_institution(name) and not called.isdisjoint((name.core[0], name.core[-1]))
        )
        return (name.core in known or (is_longer and _is_unlike_words(name, called))) and not _is_place(name, mentions)

    return {name: mentions for name, mentions in wordings.items() if name in sure or is_another_form(name, mentions)}


def is_placed(mention: Mention) -> bool:
    """Whether this mention of a name that a place has too is the place: "in Washington"."""
    name = mention.name
    return bool(
        name and name.known_as in ("place", "country") and _is_located(mention) and mention.head.head.lower != "at"
    )


def is_no_one(mentions: list[Mention]) -> bool:
    """Whether a name that is not personal is surely a place's or a thing's: it is listed, or hardly ever a subject."""
    if any(mention.name and mention.name.known_as in ("place", "time", "thing") for mention in mentions):
        return True
    subjects = sum(bool(mention.acts) or mention.head.dep == "poss" for mention in mentions)
    return len(mentions) >= _OFTEN and subjects < _SELDOM * len(mentions)


def _behaves_like_a_person(document: ParsedDocument, name: Name, mentions: list[Mention]) -> bool:
    """Whether it talks as in a story, or is often "she" or "he", whatever it is called: the Mock Turtle."""
    if name.known_as in ("organization", "country") or mentions[0].plural or _is_institution(name):
        return False
    spoken = sum(map(speaks_in_a_story, mentions))
    if spoken > 1 or (spoken and mentions[0].noun.category == "animal"):
        return True
    is_plain = len(name.words) == 1 and not name.known_as and not _has_article(mentions)
    return is_plain and not mentions[0].head.text.isupper() and bool(firm_gender(pronoun_votes(document, mentions)))


def _looks_personal(name: Name, mentions: list[Mention]) -> bool:
    labels = Counter(mention.head.ent for mention in mentions)
    known, given = name.known_as, name.core[0] in given_names() or _has_initials(name)
    if known in ("thing", "organization") or "and" in name.words or _is_place(name, mentions):
        return False
    if len(name.words) > 1 and name.words[-2].endswith("'s") and not nouns().get(name.words[-1], UNKNOWN_NOUN).person:
        return False  # "Helen's Diary" is not "the King's Son".
    if name.titles and name.words[0] == "of":
        return name.titles[-1] in NOBLE_TITLES
    if name.titles and (len(name.core) == 1 or labels["ORG"] < len(mentions)):
        return not known
    # "Jane" is a given name first and a place second, but "Hong Kong" and "Easter" are nobody.
    if _has_article(mentions) or (known and (len(name.words) > 1 or not given)):
        return False
    if (not given and ("of" in name.core[:3] or any(map(_is_called_a_body, mentions)))) or _is_institution(name):
        return False
    if labels["PERSON"] >= _LABELLED_SHARE * len(mentions):
        return True
    if 2 * (labels["NORP"] + labels["LANGUAGE"]) > len(mentions) and name.core[-1] in nouns() and not given:
        return False  # French
    # The parser labels many a given name as a place, so the label needs the word lists or a preposition beside it.
    placed = sum(m.head.ent in _PLACE_LABELS and (bool(known) or m.head.dep == "pobj" or m.plural) for m in mentions)
    return given and len(name.core) <= _LONGEST_UNLABELLED and 2 * placed <= len(mentions)


def _has_initials(name: Name) -> bool:
    return len(name.core) > 1 and len(name.core[0]) == 1 and name.core[-1] not in nouns()


def _is_institution(name: Name) -> bool:
    return any(nouns().get(word, UNKNOWN_NOUN).group >= NEARLY_ALWAYS for word in name.core[1:])


def _is_called_a_body(mention: Mention) -> bool:
    """Whether a noun beside it says that it is an organisation: "Halden, a charity"."""
    described = (
        nouns().get(word.lemma, UNKNOWN_NOUN)
        for word in mention.head.children
        if word.dep == "appos" and word.has("det", ("a", "an"))
    )
    return any(noun.group > noun.person for noun in described)


def _is_unlike_words(name: Name, called: set[str]) -> bool:
    """Whether each part of a name is somebody's name already, a given name, or no ordinary noun."""
    *leading, last = name.core
    fits = all(word in called or word in given_names() or len(word) == 1 for word in leading[:1])
    return (
        fits
        and len(leading) < _LONGEST_UNLABELLED
        and {"of", *THING_SUFFIXES}.isdisjoint(leading)
        and (last in called or last not in nouns())
    )


def _is_located(mention: Mention) -> bool:
    head = mention.head
    return head.dep == "pobj" and head.head.lower in _LOCATIVES and head.ent != "PERSON"


def _is_place(name: Name, mentions: list[Mention]) -> bool:
    located = sum(map(_is_located, mentions))
    return located * (4 if name.known_as else 2) > len(mentions) and not name.titles


def _has_article(mentions: list[Mention]) -> bool:
    """Whether it mostly follows "the" or "a", with no description between as in "the singer Madonna"."""
    bare = (m for m in mentions if m.first.lower == "the" or m.head.has("det", ("the", "a", "an")))
    return 2 * sum(m.first.i - m.head.left <= 1 for m in bare) > len(mentions)
