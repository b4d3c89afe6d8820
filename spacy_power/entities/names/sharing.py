"""Share out the mentions of a short name that several people of a document could bear."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping

from spacy_power.entities.mentions.mention import Mention
from spacy_power.entities.names.matcher import Bearer, Use

# A shared name means whoever was last named within this many words.
_RECENT = 400
# If the name is already another's, they must have been a subject within this many.
_JUST_NOW = 40
# Someone who is named this many times less often than another is no rival for it. Having had its title counts as much.
DOMINANCE = 4


def share_out(
    use: Use, mentions: list[Mention], candidates: list[Bearer], named: Mapping[Bearer, list[Mention]]
) -> dict[Bearer, list[Mention]]:
    """Give a name to the person whom the text is about, but for where it has just turned to another.

    Args:
        use: The name.
        mentions: Its mentions.
        candidates: Those who may bear it.
        named: The mentions that each has so far.
    """
    if len(candidates) == 1:
        return {candidates[0]: mentions}
    titles = use.name.standard_titles
    claims = {each: each.prominence * (1 if titles.isdisjoint(each.titles) else DOMINANCE) for each in candidates}
    most = max(claims.values())
    rivals = [each for each in candidates if claims[each] * DOMINANCE > most] or candidates
    # Those who come in only as someone's kin keep their full names.
    rivals = [each for each in rivals if not each.is_relative or each.count >= DOMINANCE] or rivals
    if use.leaning:
        rivals = [each for each in rivals if each.likely_gender in ("", use.leaning)] or rivals
    introduced = [
        each for each in rivals if each.position < use.position and use.name.core[0] in (each.surname, each.given)
    ]
    main = max(introduced or rivals, key=lambda each: (claims[each], -each.position))
    is_established = len(introduced) == 1
    timeline: list[tuple[Mention, Bearer | None]] = [(m, each) for each in rivals for m in named[each]]
    timeline += [(mention, None) for mention in mentions]
    shares = defaultdict(list)
    last, until = main, 0
    for mention, bearer in sorted(timeline, key=lambda row: row[0].i):
        word = mention.head
        if bearer is None:
            shares[last if word.i < until else main].append(mention)
        elif not is_established or bearer is main:
            last, until = bearer, word.i + _RECENT
        elif word.dep in ("nsubj", "nsubjpass"):
            last, until = bearer, word.i + _JUST_NOW
    return shares
