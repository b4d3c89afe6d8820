"""The words that say who someone is, which the in-context models are never shown."""

from collections.abc import Container

from spacy_power.entities.tables import UNKNOWN_NOUN, given_names, nouns
from spacy_power.entities.words import INDEFINITES, NEUTRAL_NOUNS, NOUN_GENDERS, PRONOUNS
from spacy_power.frames.tree import Tree, Word
from spacy_power.frames.words import words

# A noun is hidden if this many fifths of its uses mean people. Where it acts, any such use is enough.
_MOSTLY_PEOPLE = 2
_ACTING = frozenset({"nsubj", "nsubjpass", "dative"})
_NOUN_PLACES = _ACTING | {"dobj", "pobj", "poss"}
# WordNet counts these as groups of people, but as objects they tell what is done: "took command" (model-labelled).
_AFFAIRS = words(
    "appointment authority blood command convention democracy expedition fraud labor labour leadership machine "
    "management market marriage meeting mission office partnership pledge rally reception settlement talent "
    "tyranny visit"
)
# Hidden as adjectives too (model-labelled).
_IDENTITIES = words(
    "aboriginal bisexual black cisgender female feminine foreign gay heterosexual homosexual immigrant indigenous "
    "lesbian male masculine native nonbinary queer trans transgender undocumented white"
)
_GENDERED = _IDENTITIES | NOUN_GENDERS.keys() | NEUTRAL_NOUNS.keys()


def hidden_words(tree: Tree, people_words: Container[str] = frozenset()) -> set[Word]:
    """Return the names, the personal pronouns and the nouns for people and their groups.

    Args:
        tree: The parse.
        people_words: Lower-cased nouns that count as people, whatever WordNet says.
    """
    return {word for word in tree.words if _says_who(word) or word.lemma in people_words or word.lower in people_words}


def _says_who(word: Word) -> bool:
    if word.pos == "NOUN":
        return _is_people_noun(word) or (word.text[0].isupper() and word.lower in given_names())
    if word.pos == "PRON":
        is_thing = word.lower == "it" and word.dep in ("dobj", "pobj")
        return (word.lower in PRONOUNS and not is_thing) or word.lower in INDEFINITES
    if word.pos == "ADJ":
        # "Mexican" has its capital; "the poor" stands where a noun would.
        is_proper = word.text[0].isupper() and nouns().get(word.lower, UNKNOWN_NOUN).category in ("person", "unknown")
        return is_proper or word.lower in _IDENTITIES or word.dep in _NOUN_PLACES
    # The tagger takes some names for adverbs or verbs, though they stand where only a noun can.
    return word.pos == "PROPN" or (word.dep in _NOUN_PLACES and word.text[0].isupper() and word.pos != "NUM")


def _is_people_noun(word: Word) -> bool:
    noun = nouns().get(word.lemma, UNKNOWN_NOUN)
    if word.lemma in _GENDERED:
        return True
    if noun is UNKNOWN_NOUN:
        # Most words that WordNet lacks are names, or new names for groups.
        return word.lemma.isalpha()
    if word.dep in _ACTING or word.head.dep == "agent":
        return bool(noun.person or noun.group) or noun.category == "animal"
    return noun.person + noun.group >= _MOSTLY_PEOPLE and word.lower not in _AFFAIRS
