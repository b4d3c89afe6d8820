"""Merge the entities of a study of format 1 as its release did, so that it keeps the entities that it had."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from spacy_power.store.released.names import parse_name, word_lists, wording_key

_GENDER = {"she": "f", "he": "m"}


def identify(local_entities: pd.DataFrame, names: pd.DataFrame, doc_ids: pd.Series) -> tuple[np.ndarray, pd.DataFrame]:
    """Take and return what `spacy_power.store.across.entities._merge` does."""
    name = local_entities["local_name"].astype(object)
    stays = (
        (local_entities["named_by"] == "pronoun")
        | local_entities["narrator"]
        | local_entities["joint"]
        | local_entities["local_name"].str.contains(r" \(\d+\)$")
    )
    # The parser calls Trump an organisation now and then, so a wording is a person's if it mostly is.
    proper = local_entities[~stays & (local_entities["named_by"] == "name")]
    people = proper[(proper["kind"] == "person").groupby(proper["local_name"]).transform("mean") >= 0.5]
    name.loc[people.index] = _full_names(people, names)
    plain = name.copy()
    if len(doc_ids) > 1:
        ids = doc_ids.to_numpy()[local_entities["doc"][stays]]
        name.loc[stays] = [f"{each} [{doc_id}]" for each, doc_id in zip(name[stays], ids, strict=True)]

    # Cook is not the cook, and the U.S. is not "us". One wording has one key, so that names stay unique.
    is_person = pd.Series(local_entities.index.isin(people.index), local_entities.index).groupby(name).mean() >= 0.5
    local = set(name[stays])
    keys = name.map({each: f"[{each}" if each in local else _key(each, person) for each, person in is_person.items()})
    entity_ids = pd.factorize(keys)[0]
    entities = pd.DataFrame(
        {"entity": commonest(name, entity_ids), "kind": commonest(local_entities["kind"], entity_ids)}
    )
    entities["plain_name"] = entities["entity"].map(dict(zip(name, plain, strict=True)))
    return entity_ids, entities.astype(str)


def _key(name: str, is_person: bool) -> str:
    key = re.sub(r"^the |\.", "", name.casefold()).replace("’", "'")
    return f"@{key}" if is_person and key not in word_lists(1).titles else wording_key(name, 1)


def commonest(values: pd.Series, ids: np.ndarray) -> pd.Series:
    """Return the commonest value for each id, and of equals the first in the alphabet."""
    counts = pd.DataFrame({"id": ids, "value": values.to_numpy()}).groupby(["id", "value"]).size().reset_index(name="n")
    best = counts.sort_values(["id", "n"], ascending=[True, False], kind="stable").drop_duplicates("id")
    return best["value"].reset_index(drop=True)


class _Form(NamedTuple):
    """How one document names a person."""

    name: str
    words: tuple[str, ...]
    titles: frozenset[str]
    titled_gender: str | None
    gender: str | None


@dataclass
class _Person:
    words: tuple[str, ...]
    titled_gender: str | None
    titles: set[str] = field(default_factory=set)
    genders: Counter[str] = field(default_factory=Counter)
    names: Counter[str] = field(default_factory=Counter)
    local_entities: dict[int, int] = field(default_factory=dict)  # By document, which holds a person once.

    @property
    def gender(self) -> str | None:
        return self.titled_gender or max(self.genders, key=self.genders.__getitem__, default=None)

    def add(self, form: _Form, doc: int, local_entity: int) -> None:
        self.local_entities[doc] = local_entity
        if form.words == self.words:
            self.names[form.name] += 1
        # A bare surname joined on a guess, so it is no evidence about the next one.
        if len(form.words) > 1 or len(self.words) == 1:
            self.titles |= form.titles
            self.titled_gender = self.titled_gender or form.titled_gender
            self.genders.update([form.gender] if form.gender else [])


def _full_names(people: pd.DataFrame, names: pd.DataFrame) -> pd.Series:
    families: dict[str, list[_Person]] = defaultdict(list)
    forms = _forms(people, names)
    for form in sorted(forms, key=_fullest_first):
        family = families[form.words[-1]]
        fuller = _fuller_name(form, family)
        same = [person for person in family if person.words == form.words and not _clash(form, person)]
        for doc, local_entity in forms[form]:
            person = next((each for each in (*fuller, *same) if doc not in each.local_entities), None)
            if person is None:
                person = _Person(form.words, form.titled_gender)
                family.append(person)
                same.append(person)
            person.add(form, doc, local_entity)

    result = people["local_name"].to_dict()
    for family in families.values():
        for person, name in zip(family, _distinct_names(family), strict=True):
            result.update(dict.fromkeys(person.local_entities.values(), name))
    return pd.Series(result, dtype=object)


def _forms(people: pd.DataFrame, names: pd.DataFrame) -> dict[_Form, list[tuple[int, int]]]:
    names = names[names["local_entity"].isin(people.index)].drop_duplicates()
    parsed = {text: parse_name(text, 1) for text in {*names["wording"], *people["local_name"]}}
    wordings = defaultdict(list)
    for local_entity, wording in zip(names["local_entity"].tolist(), names["wording"].tolist(), strict=True):
        wordings[local_entity].append(parsed[wording])
    forms = defaultdict(list)
    for local_entity, doc, name, pronouns in people[["doc", "local_name", "pronouns"]].itertuples():
        if words := parsed[name].words:
            used = [parsed[name], *wordings[local_entity]]
            titles = frozenset(title for each in used for title in each.titles)
            titled = next((each.gender for each in used if each.gender), None)
            forms[_Form(name, words, titles, titled, titled or _GENDER.get(pronouns))].append((doc, local_entity))
    return forms


def _fullest_first(form: _Form) -> tuple:
    length = sum(map(len, form.words))
    return -len(form.words), -length, not form.titled_gender, form.name, sorted(form.titles), form.gender or ""


def _fuller_name(form: _Form, family: Iterable[_Person]) -> list[_Person]:
    """Return the one person whose fuller name this form can be short for, or nobody if that is in doubt."""
    found = [person for person in family if _shortens(form.words, person.words) and not _clash(form, person)]
    if len(form.words) == 1:
        if not form.titles and form.words[0] in word_lists(1).titles | word_lists(1).suffixes:
            return []
        found = [person for person in found if len({form.gender, person.gender} - {None}) < 2]
        if form.titled_gender == "f":  # "Mrs. Biden" is as likely to be the wife of the only Biden in sight.
            found = [person for person in found if person.gender == "f"]
    hints: list[Callable[[_Person], bool]] = [
        lambda person: bool(form.titles & person.titles),
        lambda person: form.gender is not None and person.gender == form.gender,
    ]
    for hint in hints:
        found = [person for person in found if hint(person)] or found
    return found if len(found) == 1 else []


def _shortens(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    if short == full or len(short) == 1:
        return len(short) < len(full)
    # Middle names may be left out, but not some of them: George W. Bush is not George H. W. Bush.
    given = full[:1] if len(short) == 2 else full[:-1]
    return len(full) > 1 and len(given) == len(short) - 1 and all(map(_same_or_initial, short[:-1], given))


def _same_or_initial(short: str, full: str) -> bool:
    return short.rstrip(".") in (full.rstrip("."), full[:1])


def _clash(form: _Form, person: _Person) -> bool:
    return len({form.titled_gender, person.titled_gender} - {None}) > 1


def _distinct_names(family: list[_Person]) -> list[str]:
    """Name each person, adding a title where Mr. and Mrs. Smith were each just "Smith" in their own documents."""
    names = [person.names.most_common(1)[0][0] for person in family]
    genders = defaultdict(set)
    for person, name in zip(family, names, strict=True):
        genders[name].add(person.titled_gender)
    return [
        f"{min(person.titles).title()} {name}" if len(genders[name] - {None}) > 1 and person.titles else name
        for person, name in zip(family, names, strict=True)
    ]
