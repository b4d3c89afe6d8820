"""Links that need no ranking: the names of one bearer, and what the reader finds restated within a sentence."""

from __future__ import annotations

from spacy_power.entities.linking.clusters import Clusters
from spacy_power.entities.mentions.mention import Mention, ParsedDocument

# The log odds from which two mentions of one sentence are one entity.
_RESTATED = 1.0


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
    return settled


def is_predicate(mention: Mention) -> bool:
    """Whether a mention only says what something is: "a doctor" in "she is a doctor"."""
    head = mention.head
    return head.dep in ("attr", "oprd") or (head.dep == "conj" and head.head.dep == "attr")
