"""Recognise the files that programs leave in a folder unasked."""

from pathlib import Path

# Hidden files, a Mac's additions to a zip file, Word's and Excel's locks, and Spark's records of a job.
_PREFIXES = (".", "__MACOSX", "~$", "_committed_", "_started_")
_NAMES = frozenset({"thumbs.db", "desktop.ini", "icon\r", "_success", "_metadata", "_common_metadata"})


def is_litter(path: Path) -> bool:
    """Tell whether a file is no one's content."""
    return path.name.startswith(_PREFIXES) or path.name.lower() in _NAMES
