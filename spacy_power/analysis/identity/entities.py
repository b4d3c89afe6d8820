"""Merge the documents' entities into the study's, and give each a name of its own."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from spacy_power.analysis.identity import format_1
from spacy_power.analysis.identity.format_1 import commonest
from spacy_power.analysis.identity.people import match_people
from spacy_power.entities.names.institutions import wording_key
from spacy_power.frames.titles import TITLES

# Of entities with one name, the one that is first in this order keeps it. The others get a document's id.
_MEMBER, _SHARED, _CHARACTER, _LOCAL = range(4)


def identify(
    local_entities: pd.DataFrame, names: pd.DataFrame, doc_ids: pd.Series, manifest: Mapping[str, Any]
) -> tuple[np.ndarray, pd.DataFrame]:
    """Merge the documents' entities.

    Args:
        local_entities: One row for each entity of each document.
        names: The `local_entity` and `wording` of every mention by name.
        doc_ids: Each document's id.
        manifest: The study's.

    Returns:
        Each local entity's entity id, and the entities by id, with a unique name (`entity`), a `kind`, and the name
        without the suffix that says which document it is from (`plain_name`).
    """
    if manifest["format_version"] == 1:
        return format_1.identify(local_entities, names, doc_ids)
    settings = manifest.get("components", {})
    name, in_cast = local_entities["local_name"].astype(object), local_entities["in_cast"]
    is_named = local_entities["named_by"] == "name"
    stays = ~in_cast & (
        (local_entities["named_by"] == "pronoun")
        | (local_entities["narrator"] & ~is_named)
        | local_entities["joint"]
        | (local_entities["namesake"] > 0)
        | bool(settings.get("analyze", {}).get("split_sections"))
    )
    table = pd.DataFrame({"name": name, "doc": local_entities["doc"], "rank": _SHARED})
    table["key"] = name.map({each: f"wording {wording_key(each)}" for each in name.unique()}).astype(object)

    # The parser calls Trump an organisation now and then, so a wording is a person's if it mostly is.
    proper = local_entities[is_named & ~stays & ~in_cast & ~name.str.lower().isin(TITLES)]
    people = proper[(proper["kind"] == "person").groupby(proper["local_name"]).transform("mean") >= 0.5]
    matched = match_people(people, names, local_entities)
    for column in ("name", "doc"):
        table.loc[people.index, column] = table[column][matched["named_after"]].to_numpy()
    table.loc[people.index, "key"] = [f"person {row}" for row in matched["named_after"]]
    table.loc[people.index[matched["is_character"]], "rank"] = _CHARACTER

    # Whom a column names, other documents may name too. The members of a cast have the documents that it gives them.
    listed = {entry["name"] for entry in settings.get("entity_power", {}).get("cast", ())}
    from_columns = {each for each in name[in_cast].unique() if each not in listed and " " in each}
    is_member = in_cast | (table.index.isin(people.index) & table["name"].isin(from_columns))
    table.loc[is_member, "key"] = [f"member {each}" for each in table["name"][is_member]]
    table.loc[is_member, "rank"] = _MEMBER
    table.loc[stays, "key"] = [f"local {row}" for row in table.index[stays]]
    table.loc[stays, "rank"] = _LOCAL

    entity_ids = pd.factorize(table["key"])[0]
    plain = commonest(table["name"], entity_ids)
    unique = _unique_names(plain, table.assign(id=entity_ids), doc_ids) if len(doc_ids) > 1 else plain
    entities = {"entity": unique, "kind": commonest(local_entities["kind"], entity_ids), "plain_name": plain}
    return entity_ids, pd.DataFrame(entities).astype(str)


def _unique_names(plain: pd.Series, table: pd.DataFrame, doc_ids: pd.Series) -> pd.Series:
    """Add the id of a document that has the name, to the entities of one document and to those whose name is taken."""
    bearing = table[table["name"].to_numpy() == plain.to_numpy()[table["id"]]]
    entities = bearing.groupby("id").agg(name=("name", "first"), doc=("doc", "first"), rank=("rank", "min"))
    entities["size"] = np.bincount(table["id"])
    is_taken = entities.sort_values(["rank", "size"], ascending=[True, False], kind="stable").duplicated("name")
    # Two stories with a Mary each have an equal claim to the name.
    is_contested = (entities["rank"] == _CHARACTER) & entities.duplicated("name", keep=False)
    needs_id = (entities["rank"] == _LOCAL) | is_taken.sort_index() | is_contested
    rows = zip(entities["name"], doc_ids.to_numpy()[entities["doc"]], needs_id, strict=True)
    return pd.Series([f"{name} [{doc_id}]" if is_needed else name for name, doc_id, is_needed in rows], dtype=object)
