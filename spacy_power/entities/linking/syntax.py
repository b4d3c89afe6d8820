"""Links that need no ranking: the names of one bearer, and what the reader finds restated within a sentence."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise, takewhile

from spacy_power.entities.linking.clusters import Clusters
from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.entities.names.evidence import renamings
from spacy_power.entities.tables import MOSTLY

# The log odds from which two mentions of one sentence are one entity.
_RESTATED = 1.0
_ORDER = ("former", "latter")
_REACH = 16  # mentions


def link_by_syntax(document: ParsedDocument, clusters: Clusters, *, pronouns: bool = True) -> set[Mention]:
    """Join them, and return the mentions that need no antecedent after that."""
    first_of: dict[int, Mention] = {}
    for mention in (mention for mention in document.mentions if mention.alias >= 0):
        first = first_of.setdefault(mention.alias, mention)
        # Whatever their titles suggest, a cast member's aliases are one, unless another component has placed them.
        is_member = mention.alias < len(document.cast) and not clusters[mention].fixed
        clusters.join(first, mention, force=is_member)
    settled = {mention for mention in document.mentions if mention.alias >= 0 and not mention.name}
    for mention, other in (*_spelt_out(document), *document.surely_same(_RESTATED)):
        is_open = mention in settled or mention.family or mention.head.sentence != other.head.sentence
        is_beside = mention.head.dep == "appos" or (
            mention.name and document.tree.lower_at(other.last.i + 1) == "," and mention.first.i == other.last.i + 2
        )
        # Outside quotations "we" and "you" keep changing, so what is said of one holds for no other.
        is_passing = other.family in ("we", "you") and other.head.quote < 0
        is_restated = not other.family or (pronouns and (is_beside or (is_predicate(mention) and not is_passing)))
        meets = any(clause is theirs for clause in mention.undergoes for theirs in other.acts)
        if (
            is_restated
            and not (is_open or meets)
            and mention.head.quote == other.head.quote
            and clusters.can_join(mention, other)
        ):
            clusters.join(mention, other)
            settled.add(mention)
    for noun, name in renamings(document, [m for m in document.mentions if m.name or m.noun.person >= MOSTLY]):
        clusters.join(noun, name)
    for mention in document.mentions if pronouns else ():
        if mention.key in _ORDER and (pair := _last_two(document, mention)):
            clusters.join(mention, pair[_ORDER.index(mention.key)])
            settled.add(mention)
    return settled


def _spelt_out(document: ParsedDocument) -> Iterator[tuple[Mention, Mention]]:
    """Yield "teachers" and "we" for "we teachers"."""
    for pronoun, noun in pairwise(document.mentions):
        if pronoun.family in ("we", "you") and noun.head.dep == "appos" and noun.first.i == pronoun.last.i + 1:
            yield noun, pronoun


def _last_two(document: ParsedDocument, mention: Mention) -> list[Mention]:
    """Return those between whom "the former" or "the latter" chooses: a pair, or else the last two."""
    near = document.mentions[max(mention.i - _REACH, 0) : mention.i]
    near = [m for m in near if m.head.sentence >= mention.head.sentence - 1 and m.head.quote == mention.head.quote]
    # In "the former hired a clerk, and the latter", both choose between the same two.
    near = list(takewhile(lambda m: m.key not in _ORDER, near))
    pairs = [list(m.members) for m in near if len(m.members) == 2]
    worded = [m for m in near if m.form in ("NAME", "NOUN") and m.head.dep not in ("appos", "attr", "poss")]
    is_someone = mention.kinds.someone > mention.kinds.thing
    found = pairs[-1] if pairs else [m for m in worded if m.may_be_someone or not is_someone][-2:]
    return found if len(found) == 2 else []


def is_predicate(mention: Mention) -> bool:
    """Whether a mention only says what something is: "a doctor" in "she is a doctor"."""
    head = mention.head
    return head.dep in ("attr", "oprd") or (head.dep == "conj" and head.head.dep == "attr")
