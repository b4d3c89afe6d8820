"""Links that need no ranking: the names of one bearer, and what the reader finds restated within a sentence."""

from __future__ import annotations

from itertools import takewhile

from spacy_power.entities.linking.clusters import Clusters
from spacy_power.entities.mentions.mention import Mention, ParsedDocument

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
    for mention, other in document.surely_same(_RESTATED):
        is_open = mention in settled or mention.family or mention.head.sentence != other.head.sentence
        # Outside quotations "we" and "you" keep changing, so what is said of one holds for no other.
        is_passing = other.family in ("we", "you") and other.head.quote < 0 and mention.head.dep != "appos"
        is_restated = not other.family or (
            pronouns and not is_passing and (is_predicate(mention) or mention.head.dep == "appos")
        )
        if not is_open and is_restated and mention.head.quote == other.head.quote and clusters.can_join(mention, other):
            clusters.join(mention, other)
            settled.add(mention)
    for mention in document.mentions if pronouns else ():
        if mention.key in _ORDER and (pair := _last_two(document, mention)):
            clusters.join(mention, pair[_ORDER.index(mention.key)])
            settled.add(mention)
    return settled


def _last_two(document: ParsedDocument, mention: Mention) -> list[Mention]:
    """Return those between whom "the former" or "the latter" chooses: a pair, or else the last two people."""
    near = document.mentions[max(mention.i - _REACH, 0) : mention.i]
    near = [m for m in near if m.head.sentence >= mention.head.sentence - 1 and m.head.quote == mention.head.quote]
    # In "the former hired a clerk, and the latter", both choose between the same two.
    near = list(takewhile(lambda m: m.key not in _ORDER, near))
    pairs = [list(m.members) for m in near if len(m.members) == 2]
    worded = [m for m in near if m.form in ("NAME", "NOUN") and m.head.dep not in ("appos", "attr", "poss")]
    people = [m for m in worded if m.kinds.someone > m.kinds.thing]
    found = pairs[-1] if pairs else people[-2:]
    return found if len(found) == 2 and mention.kinds.someone > mention.kinds.thing / 3 else []


def is_predicate(mention: Mention) -> bool:
    """Whether a mention only says what something is: "a doctor" in "she is a doctor"."""
    head = mention.head
    return head.dep in ("attr", "oprd") or (head.dep == "conj" and head.head.dep == "attr")
