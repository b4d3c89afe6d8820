"""Find the women who change their surname in the course of a text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from statistics import median

from spacy_power.entities.mentions.mention import Mention
from spacy_power.entities.names.matcher import Bearer


def marriages(named: Mapping[Bearer, list[Mention]]) -> Iterator[tuple[Mention, Mention]]:
    """Yield a mention of Anna Reed and one of Mrs. Anna Marsh, if the first name gives way to the second.

    They must be the text's only two Annas, and it must have a man called Marsh from before the change.
    """
    namesakes = defaultdict(list)
    men: dict[str | None, int] = {}
    for bearer in (bearer for bearer, mentions in named.items() if mentions and bearer.uses):
        if bearer.given and bearer.surname and bearer.likely_gender == "f":
            namesakes[bearer.given].append(bearer)
        elif bearer.likely_gender == "m":
            men[bearer.surname] = min(bearer.position, men.get(bearer.surname, bearer.position))
    for pair in (pair for pair in namesakes.values() if len(pair) == 2):
        maiden, married = ([m for m in named[each] if m.name and m.key == each.surname] for each in pair)
        if not (maiden and married):
            continue
        if min(m.i for m in maiden) > min(m.i for m in married):
            maiden, married, pair = married, maiden, pair[::-1]
        change = min(mention.head.i for mention in married)
        gives_way = median(mention.head.i for mention in maiden) < change and men.get(pair[1].surname, change) < change
        if gives_way and "miss" in pair[0].titles and "mrs" in pair[1].titles and "mrs" not in pair[0].titles:
            yield maiden[0], married[0]
