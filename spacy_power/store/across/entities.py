"""Merge the documents' entities into the study's, and give each a name of its own."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from spacy_power.entities.names.institutions import wording_key
from spacy_power.frames.titles import TITLES
from spacy_power.store.across.people import match_people
from spacy_power.store.released import people_1
from spacy_power.store.released.people_1 import commonest

_PLACE = ["doc_id", "local_id"]
_ENTITY = ["local_name", "kind", "pronouns", "named_by", "narrator", "namesake", "in_cast", "members"]
MENTION_COLUMNS = [*_PLACE, *_ENTITY, "form", "wording"]
# Of entities with one name, the one that is first in this order keeps it. The others get a document's id.
_MEMBER, _SHARED, _CHARACTER, _LOCAL = range(4)


def identify(mentions: Iterable[pd.DataFrame], doc_ids: pd.Series, manifest: Mapping[str, Any]) -> pd.DataFrame:
    """Return the stored table `entities`, from the `MENTION_COLUMNS` of each part's mentions."""
    firsts, named = [], []
    for part in mentions:
        sizes = part.groupby(_PLACE)["form"].transform("size")
        firsts.append(part.assign(n_mentions=sizes).drop_duplicates(_PLACE))
        named.append(part.loc[part["form"] == "NAME", [*_PLACE, "wording"]])
    local = pd.concat([part for part in firsts if len(part)] or firsts[:1])
    local["doc"] = pd.Index(doc_ids).get_indexer(local["doc_id"])
    local = local.sort_values(["doc", "local_id"], ignore_index=True)
    local["joint"] = local.index.isin(local["members"].explode().dropna().index)
    local[["narrator", "in_cast"]] = local[["narrator", "in_cast"]].eq(True)
    names = pd.concat(named).merge(local[_PLACE].reset_index(names="local_entity"))
    merge = people_1.identify if manifest["format_version"] == 1 else partial(_merge, manifest=manifest)
    entity_ids, entities = merge(local, names, doc_ids)
    return local[_PLACE].assign(entity_id=entity_ids).join(entities, on="entity_id")


def _merge(
    local_entities: pd.DataFrame, names: pd.DataFrame, doc_ids: pd.Series, manifest: Mapping[str, Any]
) -> tuple[np.ndarray, pd.DataFrame]:
    """Merge the documents' entities. Studies of format 2 pass through here too, and must keep their entities.

    Args:
        local_entities: One row for each entity of each document.
        names: The `local_entity` and `wording` of every mention by name.
        doc_ids: Each document's id.
        manifest: The study's.

    Returns:
        Each local entity's entity id, and the entities by id, with a unique name (`entity`), a `kind`, and the name
        without the suffix that says which document it is from (`plain_name`).
    """
    match, key, titles = match_people, wording_key, TITLES
    if manifest["format_version"] == 2:
        from spacy_power.store.released import names as released  # Its word lists are slow to read.
        from spacy_power.store.released.people_2 import match_people as match

        key, titles = partial(released.wording_key, version=2), released.word_lists(2).titles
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
    table["key"] = name.map({each: f"wording {key(each)}" for each in name.unique()}).astype(object)

    # The parser calls Trump an organisation now and then, so a wording is a person's if it mostly is.
    proper = local_entities[is_named & ~stays & ~in_cast & ~name.str.lower().isin(titles)]
    people = proper[(proper["kind"] == "person").groupby(proper["local_name"]).transform("mean") >= 0.5]
    matched = match(people, names, local_entities)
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
