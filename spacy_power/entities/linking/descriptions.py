"""Whether a noun and another noun or a name can describe the same one."""

from __future__ import annotations

from spacy_power.entities.linking.clusters import Clusters
from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.entities.ranker.features.meaning import sorting_words
from spacy_power.entities.ranker.features.table import MOSTLY

# Beyond this many sentences, "the lady" need no longer be the named person that it last was.
NEAR = 15
# How many of a cluster's latest mentions are searched for a clashing modifier.
_LATEST = 30


def can_restate(document: ParsedDocument, clusters: Clusters, anaphor: Mention, earlier: Mention) -> bool:
    """Whether the link is safe. A wrong one hands a whole run of events to someone else."""
    cluster = clusters[earlier]
    if anaphor.name:
        return not cluster.aliases
    is_person = anaphor.noun.person >= MOSTLY
    if cluster.personal and not is_person and anaphor.noun.category != "unknown" and anaphor.key != earlier.key:
        return False
    if _is_another_sort(anaphor, cluster.mentions[-_LATEST:]):
        return False
    if anaphor.key != earlier.key:
        return True
    first, second = document.owner_of(anaphor), document.owner_of(earlier)
    # "My doctor" is not "her doctor". Those with one owner are joined once all owners are known.
    if first and second and clusters[first] is not clusters[second]:
        return False
    far = anaphor.head.sentence - earlier.head.sentence > NEAR
    return not (far and is_person and earlier.form == "NOUN" and earlier.alias < 0 and cluster.aliases)


def _is_another_sort(noun: Mention, others: list[Mention]) -> bool:
    """The appeals court is not the Supreme Court, nor the Chinese government the British one."""
    own = sorting_words(noun.head)
    theirs = {word for other in others if other.key == noun.key for word in sorting_words(other.head)} if own else set()
    return bool(theirs) and own.isdisjoint(theirs)
