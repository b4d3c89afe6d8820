"""The choices that a study makes on top of its stored tables, and their place in its manifest."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from spacy_power.analysis.groups import Group, read_groups
from spacy_power.analysis.rescoring import Rescoring
from spacy_power.errors import PowerError


@dataclass(frozen=True)
class StudySettings:
    """Groups, filters and rescoring."""

    groups: tuple[Group, ...] = ()
    filters: tuple[str, ...] = ()
    rescoring: Rescoring = field(default_factory=Rescoring)

    def to_dict(self) -> dict[str, Any]:
        """Return the manifest's entry `view`."""
        groups = {group.name: group.to_data() for group in self.groups}
        return {"groups": groups, "filters": list(self.filters), "rescoring": self.rescoring.to_dict()}

    @classmethod
    def from_manifest(cls, manifest: Mapping[str, Any]) -> StudySettings:
        """Read the settings that were saved, if any."""
        if not (data := manifest.get("view")):
            return cls()
        try:
            groups = read_groups(dict(data["groups"]))
            return cls(groups, tuple(data["filters"]), Rescoring.from_dict(data["rescoring"]))
        except (KeyError, TypeError, AttributeError) as error:
            raise PowerError(f"The entry 'view' of the study's manifest is damaged ({error!r}). Delete it.") from None
