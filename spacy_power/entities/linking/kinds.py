"""Decide whether a cluster is a person, a group, an organisation or something else."""

from __future__ import annotations

from typing import Literal

from spacy_power.entities.linking.clusters import Cluster
from spacy_power.entities.mentions.mention import ParsedDocument
from spacy_power.frames.word import Kinds

Kind = Literal["person", "group", "organization", "other"]


def kind_of(document: ParsedDocument, cluster: Cluster) -> Kind:
    """Pool what the reader makes of each mention. A cast member is always someone."""
    mentions = cluster.mentions
    # Pronouns go with anything, and one wrong link must not make a person of a house.
    telling = [m for m in mentions if m.form != "PRONOUN"] or mentions
    pooled = Kinds(*(sum(each) / len(telling) for each in zip(*(m.kinds for m in telling), strict=True)))
    is_animal = cluster.she + cluster.he and any(m.noun.category == "animal" for m in telling)
    if cluster.personal or is_animal or any(m.family == "I" for m in mentions):
        return "person"
    # A country that acts anywhere in the text is an organisation.
    if pooled.place > pooled.thing and any(
        m.kinds.likeliest == "organization" and (m.acts or m.undergoes) for m in telling
    ):
        return "organization"
    is_member = any(alias < len(document.cast) for alias in cluster.aliases)
    if not is_member and pooled.someone < pooled.thing + pooled.place:
        return "other"
    if pooled.organization > pooled.person + pooled.group and not (cluster.she or cluster.he):
        return "organization"
    return (
        "group"
        if pooled.group > pooled.person + pooled.anyone or 2 * sum(m.plural for m in telling) > len(telling)
        else "person"
    )
