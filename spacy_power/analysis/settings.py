"""The choices that a study makes on top of its stored tables, and their place in its manifest."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from spacy_power.analysis.groups import Group, read_groups
from spacy_power.analysis.linked import LinkedStudy
from spacy_power.analysis.own.scores import OwnScore
from spacy_power.analysis.people.rules import Move
from spacy_power.analysis.rescoring import Rescoring
from spacy_power.errors import PowerError
from spacy_power.store.stored import StoredStudy


@dataclass(frozen=True)
class StudySettings:
    """Groups, filters, rescoring, the rules of who is who, and the user's own scores."""

    groups: tuple[Group, ...] = ()
    filters: tuple[str, ...] = ()
    rescoring: Rescoring = field(default_factory=Rescoring)
    moves: tuple[Move, ...] = ()
    own: tuple[OwnScore, ...] = ()

    def scored(self, linked: LinkedStudy) -> pd.DataFrame:
        """Return a study's events with all their scores."""
        events = self.rescoring.apply(linked)
        own = {each.name: each.of(linked.identified["event_id"]).to_numpy()[events["row"]] for each in self.own}
        return events.assign(**own) if own else events

    def within(self, doc_ids: Collection[str]) -> StudySettings:
        """Leave out all that is said of other documents."""
        moves = (move.within(doc_ids) for move in self.moves)
        own = (replace(each, table=each.table[each.table["doc_id"].isin(doc_ids)]) for each in self.own)
        return replace(self, moves=tuple(move for move in moves if move.mentions), own=tuple(own))

    def to_dict(self) -> dict[str, Any]:
        """Return the manifest's entry `view`."""
        return {
            "groups": {group.name: group.to_data() for group in self.groups},
            "filters": list(self.filters),
            "rescoring": self.rescoring.to_dict(),
            "reassigned": [vars(move) for move in self.moves],
            "scores": [own.to_dict() for own in self.own],
        }

    @classmethod
    def read(cls, stored: StoredStudy) -> StudySettings:
        """Read the settings that were saved, if any."""
        if not (data := stored.manifest.get("view")):
            return cls()
        try:
            moves = tuple(Move(**move) for move in data.get("reassigned", ()))
            own = tuple(
                OwnScore(each["name"], each["source"], stored.across(each["file"]).to_pandas(), each["accuracy"])
                for each in data.get("scores", ())
            )
            return cls(
                read_groups(dict(data["groups"])),
                tuple(data["filters"]),
                Rescoring.from_dict(data["rescoring"]),
                moves,
                own,
            )
        except (KeyError, TypeError, AttributeError) as error:
            raise PowerError(f"The entry 'view' of the study's manifest is damaged ({error!r}). Delete it.") from None
