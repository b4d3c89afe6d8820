"""The user's rules of who is who, and the mentions that each moves."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from spacy_power import conditions
from spacy_power.analysis.linked import LinkedStudy
from spacy_power.errors import PowerError, require
from spacy_power.files.cells import as_text
from spacy_power.files.user_sheets import read_sheet
from spacy_power.frames.words import PRONOUNS

Rules: TypeAlias = str | PathLike[str] | pd.DataFrame | Mapping[str, Any] | Sequence[Mapping[str, Any]]

NOBODY = "no person"
_KEYS = ("entity", "wording", "where")
_OF_DOUBTS = ("n_events", "reason", "sentence", "suggestion")
# A pronoun stands for a name or noun only through mentions that are at most this many sentences apart.
_CHAIN = 3


@dataclass(frozen=True)
class Move:
    """A rule with what it did, which is saved too, so that loading a study never decides anything again.

    Attributes:
        rule: As it was given.
        file: The name of the file that it came from, or "".
        to: The id of the entity that gets the mentions, or None.
        mentions: For each document's id, their offsets.
    """

    rule: Mapping[str, str | None]
    file: str
    to: int | None
    mentions: Mapping[str, list[list[int]]]

    def within(self, doc_ids: Collection[str]) -> Move:
        """Return what it did in some documents, without a filter that could name others."""
        rule = {key: value for key, value in self.rule.items() if key != "where"}
        return replace(self, rule=rule, mentions={doc: each for doc, each in self.mentions.items() if doc in doc_ids})


def read_rules(rules: Rules) -> tuple[list[dict[str, str | None]], str]:
    """Return the rules, and the name of their file. A table's rows that have no `to` are no rules."""
    if not isinstance(rules, str | PathLike | pd.DataFrame):
        return [_rule(each) for each in ([rules] if isinstance(rules, Mapping) else rules)], ""
    path = None if isinstance(rules, pd.DataFrame) else Path(rules).expanduser()
    rows: Iterable[Any] = read_sheet(path, "to") if path else pd.DataFrame(rules).to_dict("records")
    cells = ({str(key).lower(): as_text(cell) for key, cell in row.items()} for row in rows)
    answered = ({key: row.get(key) for key in (*_KEYS, "to")} for row in cells if row.get("to"))
    return list(map(_rule, answered)), path.name if path else ""


def _rule(given: Mapping[str, Any]) -> dict[str, str | None]:
    if not isinstance(given, Mapping) or "to" not in given:
        raise PowerError(
            f"The rule {given!r} has no `to`. Write one such as {{'wording': 'Lizzy', 'to': 'Elizabeth'}}."
        )
    for key in given.keys() - set(_OF_DOUBTS):
        require(key, (*_KEYS, "to"), "part of a rule")
    # A sheet has an apostrophe before what would pass for a formula.
    texts = {
        key: re.sub(r"^'(?=[=+@-])", "", text).strip() for key in (*_KEYS, "to") if (text := as_text(given.get(key)))
    }
    if not texts.keys() & set(_KEYS):
        raise PowerError(f"The rule {dict(given)!r} would move everyone. Give it an entity, a wording or where.")
    return texts | {"to": None if plain(texts.get("to", NOBODY)) in (NOBODY, "nobody", "none") else texts["to"]}


def plain(wording: str) -> str:
    """Leave out what differs between "The Doctor" and "doctor", or "Mr Lee" and "Mr. Lee"."""
    return " ".join(wording.casefold().replace("’", "'").replace(".", " ").split()).removeprefix("the ")


def resolve(linked: LinkedStudy, rules: list[dict[str, str | None]], file: str, first_id: int) -> list[Move]:
    """Find each rule's mentions. All names mean what they do in `linked`, and a narrower rule wins over a wider one.

    Args:
        linked: The study as it stands.
        rules: From `read_rules`.
        file: Their file's name.
        first_id: The id for the first new name.
    """
    mentions = linked.mentions.assign(plain=linked.mentions["wording"].map(plain))
    mentions["entity_id"] = linked.local_entities["entity_id"].to_numpy()[mentions["local_entity"]]
    # If Lizzy goes to Eliza and all of Eliza to Elizabeth, Lizzy goes there too. Two that change places do just that.
    whole = {plain(rule["entity"] or ""): rule["to"] for rule in rules if rule.keys() == {"entity", "to"}}
    new_ids: dict[str, int] = {}
    moves = []
    for rule in sorted(rules, key=len):
        to, seen = rule["to"], set[str]()
        while to and plain(to) in whole.keys() - seen:
            seen.add(plain(to))
            to = whole[plain(to)]
        to = rule["to"] if to and plain(to) in seen else to
        try:
            moved = mentions[with_pronouns(mentions, _matched(linked, mentions, rule))]
            known = _entity(linked, to, moved["doc"]) if to else None
        except PowerError as error:
            raise PowerError(f"In the rule {rule!r}: {error}") from None
        target = None if known is None else int(linked.entities["public_id"][known])
        target = new_ids.setdefault(plain(to), first_id + len(new_ids)) if to and target is None else target
        by_document = moved.groupby(linked.documents["doc_id"].to_numpy()[moved["doc"]])
        offsets = {str(doc): own[["start_char", "end_char"]].to_numpy().tolist() for doc, own in by_document}
        moves.append(Move({**rule, "to": to}, file, target, offsets))
    return moves


def with_pronouns(mentions: pd.DataFrame, chosen: pd.Series) -> pd.Series:
    """Add to some mentions the pronouns that stand for them: all, if their entity is left with nothing else."""
    own = mentions[mentions["local_entity"].isin(mentions["local_entity"][chosen])]
    entity, is_worded = own["local_entity"], own["form"].ne("PRONOUN")
    taken = chosen[own.index].astype(float).where(is_worded)
    chains = [entity, (own["sentence_id"].groupby(entity).diff() > _CHAIN).cumsum()]
    before, after = taken.groupby(chains).ffill(), taken.groupby(chains).bfill()
    # A speaker is often named after their "I", and a hearer after their "you".
    place = own["start_char"].where(is_worded).groupby(chains)
    is_nearer = place.bfill() - own["start_char"] < own["start_char"] - place.ffill()
    speaks = own["wording"].str.lower().map(PRONOUNS).isin(["I", "you"])
    follows = before.mask((speaks & is_nearer) | before.isna(), after).eq(1)
    is_emptied = taken.groupby(entity).transform("min").eq(1)
    return chosen | (follows | is_emptied).reindex(mentions.index, fill_value=False)


def _matched(linked: LinkedStudy, mentions: pd.DataFrame, rule: Mapping[str, str | None]) -> pd.Series:
    chosen = pd.Series(True, mentions.index)
    if name := rule.get("entity"):
        if (entity := _entity(linked, name, mentions["doc"])) is None:
            require(name, linked.entities["entity"].tolist(), "entity")
        chosen &= mentions["entity_id"] == entity
    if wording := rule.get("wording"):
        if not (chosen & mentions["plain"].eq(plain(wording))).any():
            used = mentions["wording"][chosen].value_counts().index.tolist()
            require(wording, used, f"mention of {name!r} worded" if name else "mention worded")
        chosen &= mentions["plain"].eq(plain(wording))
    if where := rule.get("where"):
        table = _places(linked, mentions[chosen])
        for condition in conditions.parse(where):
            for column in sorted(conditions.columns_in(condition)):
                require(column, list(table), "column", " If it is a value, put it in quotes.")
            chosen &= conditions.holds(condition, table.__getitem__).reindex(chosen.index, fill_value=False)
        if not chosen.any():
            raise PowerError(f"None of its {len(table):,} mentions lies where {where}.")
    return chosen


def _places(linked: LinkedStudy, mentions: pd.DataFrame) -> pd.DataFrame:
    """Return what `where` can name. A mention has the section and the position of the event that is nearest to it."""
    columns = ["sentence_id", "section", "section_title", "in_quote"]
    events = linked.stored.table("events", columns).take(linked.events["row"].to_numpy())
    events = events.assign(doc=linked.events["doc"].to_numpy(), position=linked.events["position"].to_numpy())
    own = mentions[["doc", "sentence_id", "start_char", "end_char", "form"]].sort_values("sentence_id", kind="stable")
    table = pd.merge_asof(own, events.sort_values("sentence_id"), on="sentence_id", by="doc", direction="nearest")
    table = table.assign(text_section=table["section"], text_section_title=table["section_title"]).set_axis(own.index)
    documents = linked.documents.take(table.pop("doc").to_numpy()).set_axis(own.index)
    return table.drop(columns=documents.columns, errors="ignore").join(documents)


def _entity(linked: LinkedStudy, name: str, docs: pd.Series) -> int | None:
    """Find an entity by its name or, if no other has them, by the same words or its name in one of these documents."""
    names, local = linked.entities["entity"], linked.local_entities[linked.local_entities["doc"].isin(docs)]
    for found in (
        np.flatnonzero(names == name),
        np.flatnonzero(names.map(plain) == plain(name)),
        local["entity_id"][local["local_name"].map(plain) == plain(name)].unique(),
    ):
        if len(found) > 1:
            require(name, names[found].tolist(), "single entity")
        if len(found):
            return int(found[0])
    return None
