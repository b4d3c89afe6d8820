"""A study's manifest: its settings, its versions and what was left out."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Container, Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

from spacy_power.errors import PowerError
from spacy_power.store.pending import pending, write_to_disk
from spacy_power.store.schema import FORMAT, FORMAT_VERSION, METADATA_TYPES

MANIFEST = "manifest.json"
# What the rows of the parts depend on.
IDENTITY = ("input", "format_version", "versions", "parser", "components", "metadata")
_MAX_PARTS = 10**6


class DamagedManifestError(PowerError):
    """A folder has a study's parts, and no manifest that can be read."""


def new_manifest(**details: Any) -> dict[str, Any]:
    """Start a manifest in which every key is present."""
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "complete": False,
        "n_parts": 0,
        "dimensions": [],
        "metadata": {},
        "renamed": {},
        "input": {"sources": [], "n_documents": 0, "fingerprint": None},
        "versions": {},
        "parser": {},
        "components": {},
        "empty": [],
        "failed": [],
        "notes": [],
        **details,
    }


def differences(first: Mapping[str, Any], second: Mapping[str, Any]) -> list[str]:
    """Say how the input or the settings behind two manifests differ. Their parts can be mixed if they do not."""
    fingerprint = first["input"]["fingerprint"]
    changes = [] if fingerprint and fingerprint == second["input"]["fingerprint"] else ["the input is different"]
    if not changes and first["input"].get("kept") != second["input"].get("kept"):
        changes = ["a filter kept other documents of the input"]
    for key in IDENTITY[1:]:
        changes += _changes(key, first[key], second[key])
    return changes


def study_id(manifest: Mapping[str, Any]) -> str:
    """Return what a study has in common with its copies, filtered or not, and with no other study."""
    if kept := manifest["input"].get("kept"):
        return kept["of"]
    return _digest([manifest["input"]["fingerprint"], manifest["parser"], manifest["components"]])


def narrowed(manifest: Mapping[str, Any], doc_ids: Sequence[str], members: Container[str]) -> dict[str, Any]:
    """Return the manifest of some documents and of the cast's members in them, without what can name any others."""
    kept = {"of": study_id(manifest), "n_documents": len(doc_ids), "checksum": _digest(list(doc_ids))}
    sources = manifest["input"]["sources"]
    components = deepcopy(manifest["components"])
    if cast := components.get("entity_power", {}).get("cast"):
        cast[:] = [member for member in cast if member["name"] in members]
    source = {**manifest["input"], "sources": sources if len(sources) == 1 else [], "kept": kept}
    return {**manifest, "input": source, "components": components, "empty": [], "failed": [], "notes": []}


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True, default=str).encode()).hexdigest()


def _changes(name: str, old: Any, new: Any) -> list[str]:
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        return [change for key in {**old, **new} for change in _changes(f"{name}.{key}", old.get(key), new.get(key))]
    return [] if old == new else [f"{name} was {old!r} and is {new!r}"]


def read_manifest(folder: Path) -> dict[str, Any] | None:
    """Return a folder's manifest, or None if it holds no study."""
    try:
        manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8-sig"))
        problem = "it is not a study's"
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        manifest, problem = None, "it is missing"
    except (ValueError, RecursionError) as error:
        manifest, problem = None, str(error)
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        if any(folder.glob("parts/000000/events.parquet")):
            raise damaged(folder, problem)
        return None
    version = manifest.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise PowerError(
            f"The study in {folder} has format version {version}, and this spacy_power "
            f"reads versions up to {FORMAT_VERSION}. Upgrade spacy_power."
        )
    if wrong := _wrong_keys(manifest):
        raise damaged(folder, f"its {wrong[0]!r} is missing or wrong")
    return manifest


def _wrong_keys(manifest: Mapping[str, Any]) -> list[str]:
    blank = new_manifest()
    if wrong := [key for key, value in blank.items() if not isinstance(manifest.get(key), type(value))]:
        return wrong
    is_right = {
        "format_version": manifest["format_version"] >= 1,
        "n_parts": 0 <= manifest["n_parts"] <= _MAX_PARTS,
        "input": manifest["input"].keys() >= blank["input"].keys(),
        "metadata": all(kind in list(METADATA_TYPES) for kind in manifest["metadata"].values()),
    }
    return [key for key in is_right if not is_right[key]]


def damaged(folder: Path, problem: str) -> DamagedManifestError:
    """Say what to do about a manifest that cannot be used."""
    return DamagedManifestError(
        f"{folder / MANIFEST} is damaged ({problem}). Restore it from a backup, or run the analysis again with "
        "--overwrite (overwrite=True in Python)."
    )


def write_manifest(folder: Path, manifest: Mapping[str, Any]) -> None:
    """Replace the manifest of a claimed folder in one step."""
    with pending(folder) as draft:
        write_to_disk(draft / MANIFEST, (json.dumps(manifest, indent=2) + "\n").encode())
        (draft / MANIFEST).replace(folder / MANIFEST)
