"""Read a stored study as if some of its mentions had always been someone else's. Its files never change."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa

from spacy_power.analysis.people.rules import Move
from spacy_power.frames.words import PRONOUNS
from spacy_power.store.schema import ACROSS, TABLES
from spacy_power.store.stored import StoredStudy

_Row = dict[str, Any]
_OF_ENTITY = ("local_name", "kind", "pronouns", "named_by", "narrator", "members", "base_name", "namesake", "in_cast")


def moved(stored: StoredStudy, moves: Sequence[Move]) -> StoredStudy:
    """Return the study with the parts that the moves touch in memory."""
    if not moves:
        return stored
    targets: dict[str, dict[tuple[int, ...], Move]] = {}
    for move in moves:
        for doc_id, offsets in move.mentions.items():
            targets.setdefault(doc_id, {}).update(dict.fromkeys(map(tuple, offsets), move))
    entities = stored.across("entities").to_pandas()
    known = entities.drop_duplicates("entity_id").set_index("entity_id", drop=False).to_dict("index")
    is_touched = entities["doc_id"].isin(targets)
    identities = {doc_id: rows.to_dict("records") for doc_id, rows in entities[is_touched].groupby("doc_id")}
    sources = list(stored.sources)
    for number, source in enumerate(sources):
        if doc_ids := targets.keys() & stored.read(source, "documents", ["doc_id"])["doc_id"].to_pylist():
            tables: dict[str, pa.Table] = {name: stored.read(source, name) for name in TABLES}
            mentions, events = _by_document(tables["mentions"]), _by_document(tables["events"])
            for doc_id in sorted(doc_ids):
                mentions[doc_id] = _move_mentions(mentions[doc_id], targets[doc_id], identities[doc_id], known)
                events[doc_id] = _move_events(events.get(doc_id, []), mentions[doc_id])
                mentions[doc_id] = [row for row in mentions[doc_id] if row["local_id"] is not None]
                left = {row["local_id"] for row in mentions[doc_id]}
                identities[doc_id] = [row for row in identities[doc_id] if row["local_id"] in left]
            order = tables["documents"]["doc_id"].to_pylist()
            for name, own in (("mentions", mentions), ("events", events)):
                tables[name] = pa.Table.from_pylist(
                    [row for doc in order for row in own.get(doc, ())], tables[name].schema
                )
            sources[number] = tables
    rows = [*entities[~is_touched].to_dict("records"), *(row for own in identities.values() for row in own)]
    place = {doc_id: number for number, doc_id in enumerate(stored.table("documents", ["doc_id"])["doc_id"])}
    rows.sort(key=lambda row: (place[row["doc_id"]], row["local_id"]))
    return replace(
        stored, sources=sources, settled={**stored.settled, "entities": pa.Table.from_pylist(rows, ACROSS["entities"])}
    )


def _by_document(table: pa.Table) -> dict[str, list[_Row]]:
    rows: dict[str, list[_Row]] = {}
    for row in table.to_pylist():
        rows.setdefault(row["doc_id"], []).append(row)
    return rows


def _move_mentions(
    mentions: list[_Row], moves: Mapping[tuple[int, ...], Move], identities: list[_Row], known: dict[Any, Any]
) -> list[_Row]:
    """Give one document's mentions their new `local_id`, or None, beside the one that each `was`."""
    fields = {row["local_id"]: {name: row[name] for name in _OF_ENTITY} for row in mentions}
    local_ids = {row["entity_id"]: row["local_id"] for row in reversed(identities)}
    for row in mentions:
        row["was"] = row["local_id"]
        if move := moves.get((row["start_char"], row["end_char"])):
            if move.to is not None and move.to not in local_ids:
                name, own = move.rule["to"], fields[row["was"]]
                entity = known.setdefault(move.to, {"entity": name, "plain_name": name, "kind": own["kind"]})
                local_ids[move.to] = number = max(fields) + 1
                identities.append({**entity, "entity_id": move.to, "doc_id": row["doc_id"], "local_id": number})
                fields[number] = own | dict.fromkeys(("local_name", "base_name"), entity["plain_name"])
                fields[number] |= {
                    "kind": entity["kind"],
                    "named_by": "name",
                    "namesake": 0,
                    "members": [],
                    "narrator": False,
                }
            row["local_id"] = local_ids.get(move.to)
    table = pd.DataFrame(mentions, columns=["was", "local_id", "wording"]).dropna().astype({"local_id": int})
    table["family"] = table["wording"].str.lower().map(PRONOUNS)
    heirs = table.groupby("was")["local_id"].agg(lambda ids: ids.mode()[0]).to_dict()
    narrators = [number for number, own in fields.items() if own["narrator"]]
    for was, ids in table[table["was"].isin(narrators) & table["family"].eq("I")].groupby("was")["local_id"]:
        fields[was]["narrator"] = False
        fields[ids.mode()[0]]["narrator"] = True
    third = table[table["family"].isin(["she", "he", "they"])]
    for number in set(table["local_id"][table["was"] != table["local_id"]]):
        fields[number]["pronouns"] = next(
            iter(third["family"][third["local_id"] == number].mode()), fields[number]["pronouns"]
        )
    for own in fields.values():
        own["members"] = list(dict.fromkeys(heirs[member] for member in own["members"] or () if member in heirs))
    return [row | fields.get(row["local_id"], {}) for row in mentions]


def _move_events(events: list[_Row], mentions: list[_Row]) -> list[_Row]:
    """An event goes with its mention. Its speaker goes with their own mention that is nearest."""
    now = {(row["start_char"], row["end_char"]): row["local_id"] for row in mentions}
    split = {row["was"] for row in mentions if row["was"] != row["local_id"]}
    places = {
        was: pd.Series({m["start_char"]: m["local_id"] for m in mentions if m["was"] == was}, dtype=object)
        for was in split
    }
    in_frame = {(row["frame_id"], row["local_id"]): now[row["start_char"], row["end_char"]] for row in events}
    for row in events:
        others = (in_frame.get((row["frame_id"], other), other) for other in row["counterparts"])
        row["counterparts"] = list(dict.fromkeys(other for other in others if other is not None))
        if row["counterpart_kind"] == "entity" and not row["counterparts"]:
            row["counterpart_kind"] = "thing"
        if (own := places.get(row["speaker"])) is not None:
            row["speaker"] = own.iloc[abs(own.index.to_numpy() - row["verb_start"]).argmin()]
        row["local_id"] = now[row["start_char"], row["end_char"]]
    return [row for row in events if row["local_id"] is not None]
