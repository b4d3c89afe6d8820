"""Find the entities of each document that belong to each group."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from spacy_power import conditions
from spacy_power.analysis.groups.admission import Admission
from spacy_power.analysis.groups.definitions import Group, Rule
from spacy_power.analysis.linked import LinkedStudy
from spacy_power.analysis.members import Members
from spacy_power.errors import PowerError, require

_COLUMNS = {
    "subject": int,
    "local_entity": int,
    "whole": bool,
    "admitted_at": int,
    "admitted_by": object,
    "by_word": bool,
}


class Membership:
    """A study's groups, applied.

    Attributes:
        groups: As they were applied, which in a study of format 1 is with `match` "any".
        members: Who is in each group, the latter by its position (`subject`). Its entities also say what they were
            `admitted_by`, and the `mention_id` that this stands at (`admitted_at`), and if it was `by_word`.
    """

    def __init__(self, linked: LinkedStudy, groups: Sequence[Group]) -> None:
        self.linked = linked
        self.groups = tuple(group if linked.knows_usage else group.with_match("any") for group in groups)
        entities, mentions = [pd.DataFrame(columns=list(_COLUMNS))], [pd.DataFrame(columns=["subject", "mention_id"])]
        for subject, group in enumerate(self.groups):
            for rule in group.rules:
                try:
                    admitted = self._admitted(rule)
                except PowerError as error:
                    raise PowerError(f"{error} (In the group {group.name!r}.)") from None
                entities.append(admitted.assign(subject=subject)[list(_COLUMNS)])
                if len(partly := admitted[~admitted["whole"]]):
                    counted = self.admission.with_pronouns(partly)
                    mentions.append(pd.DataFrame({"subject": subject, "mention_id": counted}))
        found = pd.concat(entities).astype(_COLUMNS)
        found = found.sort_values(["subject", "local_entity", "whole"], ascending=[True, True, False], kind="stable")
        self.members = Members(
            found.drop_duplicates(["subject", "local_entity"], ignore_index=True), pd.concat(mentions).astype(int)
        )

    @cached_property
    def admission(self) -> Admission:
        """The phrases that words are matched to."""
        return Admission(self.linked)

    def listed(self, name: str) -> np.ndarray:
        """Return the local entities of the entity with a name in any letter case, or else those that bear it."""
        found = self._by_name.get(name.lower())
        return self._by_local_name.get(name.lower(), np.array([], int)) if found is None else found

    def matched(self, rule: Rule) -> np.ndarray:
        """Tell for each phrase whether one of a rule's words or patterns matches it."""
        wordings = self.admission.wordings
        found = [wordings.headed_by(word, strictly=rule.match != "any") for word in rule.words]
        found += map(wordings.matching, rule.regex)
        return wordings.phrases([number for numbers in found for number in numbers])

    def column(self, name: str) -> pd.Series:
        """Return a column of the documents."""
        documents = self.linked.documents
        name = self.linked.stored.manifest["renamed"].get(name, name)
        return documents[require(name, list(documents), "column of documents")]

    def documents_of(self, rule: Rule) -> np.ndarray:
        """Tell for each document whether a rule applies to it."""
        documents = self.linked.documents
        if not rule.documents:
            return np.ones(len(documents), bool)
        if not isinstance(rule.documents, str):
            # A filtered copy lacks some of the documents that its groups list.
            known = {*documents["doc_id"], *rule.documents * ("kept" in self.linked.stored.manifest["input"])}
            return documents["doc_id"].isin([require(each, known, "document") for each in rule.documents]).to_numpy()
        return np.logical_and.reduce([conditions.holds(each, self.column) for each in conditions.parse(rule.documents)])

    def _admitted(self, rule: Rule) -> pd.DataFrame:
        """Return a row for each thing that admits an entity under a rule."""
        ways = []
        if rule.words or rule.regex:
            ways.append(self._by_phrases(rule, self.matched(rule)))
        if rule.entities:
            ways.append(self._outright(np.concatenate([self.listed(name) for name in rule.entities]), "listed"))
        found = pd.concat(ways) if ways else None
        if rule.column:
            named = self._by_phrases(rule, self._named_in(rule.column))
            found = named if found is None else found[found["local_entity"].isin(named["local_entity"])]
        eligible = self._eligible(rule)
        if found is None:
            return self._outright(np.flatnonzero(eligible), self._traits(rule)[eligible])
        return found[eligible[found["local_entity"]]]

    def _by_phrases(self, rule: Rule, matched: np.ndarray) -> pd.DataFrame:
        if rule.of:
            entities = self.linked.local_entities
            owners = [
                np.flatnonzero(entities["narrator"]) if name.lower() == "narrator" else self.listed(name)
                for name in rule.of
            ]
            for name in (
                name for name, own in zip(rule.of, owners, strict=True) if name.lower() != "narrator" and not len(own)
            ):
                require(name, ["narrator", *self.linked.entities["entity"]], "entity for `of`")
            matched = matched & np.isin(self.admission.owners, np.concatenate(owners))
        found = self.admission.admitting(matched, rule.match)
        return found.assign(
            whole=rule.match != "mentions", admitted_at=found["mention_id"], admitted_by=found["wording"], by_word=True
        )

    def _outright(self, local_entities: np.ndarray, reason: str | np.ndarray) -> pd.DataFrame:
        first = self.linked.local_entities["first_mention"].to_numpy()[local_entities]
        return pd.DataFrame(
            {"local_entity": local_entities, "whole": True, "admitted_at": first, "admitted_by": reason}
        ).assign(by_word=False)

    def _traits(self, rule: Rule) -> np.ndarray:
        entities = self.linked.local_entities
        if rule.pronouns:
            return ("pronouns: " + entities["pronouns"].astype("string")).to_numpy(object)
        return np.full(len(entities), "narrator" if rule.narrator else "not the narrator", object)

    def _eligible(self, rule: Rule) -> np.ndarray:
        """Tell for each local entity whether it meets the conditions that narrow a rule."""
        entities = self.linked.local_entities
        eligible = self.documents_of(rule)[entities["doc"]]
        if rule.exclude:
            admission = self.admission
            excluded = admission.wordings.phrases(admission.wordings.containing(rule.exclude))
            eligible[admission.phrases["local_entity"][excluded & admission.considered(rule.match)]] = False
        if rule.pronouns:
            eligible &= entities["pronouns"].isin(rule.pronouns).to_numpy()
        if rule.narrator is not None:
            eligible &= entities["narrator"].to_numpy() == rule.narrator
        return eligible

    def _named_in(self, column: str) -> np.ndarray:
        """Tell for each phrase whether it matches the words in its own document's metadata."""
        wordings = self.admission.wordings
        cells = self.column(column).dropna().astype(str)
        wanted = [(doc, n) for doc, cell in cells.items() for word in cell.split(";") for n in wordings.headed_by(word)]
        return pd.MultiIndex.from_arrays([self.admission.phrases["doc"], wordings.of_phrase]).isin(wanted)

    @cached_property
    def _by_name(self) -> dict[str, np.ndarray]:
        names = pd.Series(self.linked.name_of(self.linked.local_entities.index.to_numpy()), dtype="string")
        return names.groupby(names.str.lower()).indices

    @cached_property
    def _by_local_name(self) -> dict[str, np.ndarray]:
        names = self.linked.local_entities["local_name"]
        return names.groupby(names.str.lower()).indices
