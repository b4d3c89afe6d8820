"""Credit each argument of a frame to the mention that fills it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from spacy_power.pipeline.doc.records import Located
from spacy_power.pipeline.doc.results import ROLES


def find_credits(frames: Iterable[Located], mentions: list[Located]) -> Iterator[Located]:
    """Yield a record for each frame that credits someone.

    It lists each role with the offsets of the argument's head and of its mention's start and end. An argument belongs
    to the mention that it heads, or else to the name that it is part of. An entity is credited once in each role.
    """
    names = (mention for mention in mentions if mention.record["form"] == "NAME")
    mention_at = {offset: name for name in names for offset in range(name.start, name.end)}
    mention_at |= {mention.start + mention.record["head"]: mention for mention in mentions}
    for start, end, frame in frames:
        credits: dict[tuple[str, int], tuple[str, int, int, int]] = {}
        for role in ROLES:
            for _, _, head in frame[role]:
                if mention := mention_at.get(start + head):
                    entity = mention.start + mention.record["anchor"]
                    if role == "owner" and any(entity == other for _, other in credits):
                        continue  # "She broke her arm" is one event of hers.
                    credits.setdefault((role, entity), (role, head, mention.start - start, mention.end - start))
        if credits:
            yield Located(start, end, {"credits": list(credits.values())})
