"""Read and write coreference clusters as `doc.spans["<prefix>_N"]`, the form that spaCy's resolvers share."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable

from spacy.tokens import Doc, Span

from spacy_power.entities.linking.linker import Links
from spacy_power.entities.mentions.mention import Mention, ParsedDocument


def cluster_keys(doc: Doc, prefix: str) -> list[str]:
    """Return the keys of a Doc's clusters, in the order of their numbers."""
    keys = (key for key in doc.spans if re.fullmatch(rf"{re.escape(prefix)}_\d+", key))
    return sorted(keys, key=lambda key: int(key.rpartition("_")[2]))


def match_mentions(document: ParsedDocument, groups: Iterable[Iterable[Span]]) -> list[list[Mention]]:
    """Find our mention for each span, by its head. Where two spans share one, the shorter gets it."""
    words = document.tree.words
    joined = {mention.head: mention for mention in document.mentions if mention.members}
    groups = list(groups)
    spans = [(span.start_char, span.end_char, number) for number, group in enumerate(groups) for span in group]
    owners: dict[Mention, int] = {}
    for start, end, number in sorted(spans, key=lambda span: span[1] - span[0]):
        low, high = (bisect_left(words, edge, key=lambda word: word.start) for edge in (start, end))
        roots = [word for word in words[low:high] if word.head is word or not low <= word.head.i < high]
        root = next((word for word in roots if word in document.at), None)
        if root is not None:
            whole = joined.get(root)
            owners.setdefault(whole if whole and whole.last.i < high else document.at[root], number)
    matched: list[list[Mention]] = [[] for _ in groups]
    for mention in sorted(owners, key=lambda mention: mention.i):
        matched[owners[mention]].append(mention)
    return matched


def write_clusters(doc: Doc, links: Links, prefix: str) -> None:
    """Replace the Doc's clusters with the people, groups and organisations, each span labelled with its kind."""
    for key in cluster_keys(doc, prefix):
        del doc.spans[key]
    someone = [
        (cluster, kind)
        for cluster, kind in links.kinds.items()
        if kind != "other" and not all(mention.members for mention in cluster.mentions)
    ]
    for number, (cluster, kind) in enumerate(someone, start=1):
        mentions = sorted(cluster.mentions, key=lambda mention: mention.i)
        doc.spans[f"{prefix}_{number}"] = [Span(doc, m.first.token, m.last.token + 1, kind) for m in mentions]
