"""Draft a cast from a study's main entities, for the user to correct."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import get_args

import pandas as pd
import yaml

from spacy_power.entities.cast import FIELDS, CastEntry, plain_name
from spacy_power.entities.mentions.members import Pronouns
from spacy_power.errors import PowerError
from spacy_power.files.spreadsheets import write_csv, write_workbook
from spacy_power.phrasing import clip, printable

_YAML, _TABLES = (".yml", ".yaml"), (".csv", ".xlsx")
# An alias takes every mention so worded, so the draft lists only those that nearly always mean one entity.
_OWN_SHARE = 0.9
_FEWEST_USES = 2
_ADVICE = """\
# Correct this cast, and give it to `spacy-power analyze --cast`. To join two entities, make the names of one
# aliases of the other. To part two people, give each a line. Say who the "I" is with `narrates: true`.
"""


def draft_cast(mentions: pd.DataFrame, events: pd.DataFrame, size: int) -> tuple[list[CastEntry], dict[str, list[str]]]:
    """Return the most mentioned entities that have a proper name, and for each a line of evidence on every wording."""
    sentences = events.drop_duplicates(["doc_id", "sentence_id"])[["doc_id", "sentence_id", "sentence"]]
    mentions = mentions.merge(sentences, how="left", on=["doc_id", "sentence_id"])
    evidence: dict[str, list[str]] = {}
    names = mentions[mentions["form"] == "NAME"]
    named = mentions[(mentions["named_by"] == "name") & mentions["entity"].isin(names["entity"])]
    ranked = named["entity"].value_counts().index[:size]
    own = {entity: named[named["entity"] == entity] for entity in ranked}
    titles = {entity: rows["base_name"].mode()[0] for entity, rows in own.items()}
    several = mentions["doc_id"].nunique() > 1
    taken = {plain_name(title) for title in titles.values()}
    entries: dict[str, CastEntry] = {}
    for entity, rows in own.items():
        documents = rows["doc_id"].unique()
        alone = len(documents) == 1
        scope = names[names["doc_id"] == documents[0]] if alone else names
        uses = rows.loc[rows["form"] == "NAME", "wording"].value_counts()
        shares = uses / scope["wording"].value_counts().reindex(uses.index)
        aliases = []
        for wording in uses.index[(uses >= _FEWEST_USES) & (shares >= _OWN_SHARE)]:
            if plain_name(wording) not in taken:
                taken.add(plain_name(wording))
                aliases.append(wording)
        entry = CastEntry(
            titles[entity],
            tuple(aliases),
            next(iter(rows["pronouns"].mode()), None),
            bool(alone and rows["narrator"].any() and not _narrators_beside(mentions, entity, documents[0])),
            f"doc_id == {documents[0]!r}" if alone and several else None,
        )
        entries.setdefault(plain_name(entry.name), entry)
        examples = (
            rows.groupby("wording")["sentence"].first().fillna("").map(lambda text: clip(" ".join(text.split()), 160))
        )
        evidence.setdefault(
            entry.name,
            [f"{each} ({uses[each]:,}): {examples[each]}" for each in (entry.name, *aliases) if each in uses],
        )
    return list(entries.values()), evidence


def _narrators_beside(mentions: pd.DataFrame, entity: str, doc_id: str) -> bool:
    return bool((mentions["narrator"] & (mentions["doc_id"] == doc_id) & (mentions["entity"] != entity)).any())


def write_cast(entries: list[CastEntry], evidence: dict[str, list[str]], path: Path) -> None:
    """Write a cast to a new YAML, CSV or Excel file."""
    suffix = path.suffix.lower()
    if suffix not in (*_YAML, *_TABLES):
        raise PowerError(f"Cannot write a cast to {path}. End its name in .yml, .csv or .xlsx.")
    if path.exists():
        raise PowerError(f"{path} exists, and may hold your corrections. Choose another name, or delete it.")
    if not entries:
        raise PowerError("Nobody in this study has a proper name, so there is no cast to draft. Write one yourself.")
    members = {entry.name: {k: v for k, v in entry.to_dict().items() if v and k in FIELDS} for entry in entries}
    if suffix in _YAML:
        dump = partial(yaml.safe_dump, allow_unicode=True, sort_keys=False, default_flow_style=None, width=120)
        comments = {name: "".join(f"# {printable(line)}\n" for line in lines) for name, lines in evidence.items()}
        path.write_text(
            _ADVICE + "".join(f"\n{comments.get(name, '')}{dump({name: members[name]})}" for name in members),
            encoding="utf-8",
        )
        return
    rows = [{**fields, "name": name, "aliases": _cell(fields.get("aliases", ()))} for name, fields in members.items()]
    table = pd.DataFrame(rows, columns=["name", *FIELDS]).assign(
        notes=["\n".join(evidence.get(name, ())) for name in members]
    )
    if suffix == ".csv":
        write_csv(table, path)
    else:
        write_workbook(table, path, {"pronouns": get_args(Pronouns)})


def _cell(aliases: list[str]) -> str:
    """In a cell without a semicolon, a comma would part "King, Jr." in two."""
    return "; ".join(aliases) + ";" * (len(aliases) == 1 and "," in aliases[0])
