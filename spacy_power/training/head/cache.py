"""Keep frozen states on disk, so that training resumes and evaluation never encodes twice."""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
from rich.progress import track

from spacy_power.connotation.encoders import Encoders, Reading
from spacy_power.connotation.probes import Prompt

_CHUNK = 1024


class CachedEncoders(Encoders):
    """Encoders that look in an SQLite file first.

    Args:
        path: The file, which is created if need be.
        folder: A local folder to read the encoders from.
    """

    def __init__(self, path: Path, folder: str | None = None) -> None:
        super().__init__(folder)
        self.path = path

    def read(self, reading: Reading, prompts: Sequence[Prompt]) -> np.ndarray:
        """Return float16 states, shaped (prompts, positions, width)."""
        keys = [json.dumps([self.locate(reading.encoder), *reading[1:], *prompt]) for prompt in prompts]
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path, timeout=60)) as db:
            db.execute("CREATE TABLE IF NOT EXISTS states (key TEXT PRIMARY KEY, state BLOB)")

            def stored(key: str) -> tuple[bytes] | None:
                return db.execute("SELECT state FROM states WHERE key = ?", (key,)).fetchone()

            missing = [i for i, key in enumerate(keys) if not stored(key)]
            chunks = [missing[start : start + _CHUNK] for start in range(0, len(missing), _CHUNK)]
            name = Path(reading.encoder.partition("@")[0]).name
            for chunk in track(chunks, f"{name}: {len(missing)} probes") if len(chunks) > 1 else chunks:
                states = super().read(reading, [prompts[i] for i in chunk])
                rows = [(keys[i], state.tobytes()) for i, state in zip(chunk, states, strict=True)]
                with db:
                    db.executemany("INSERT OR REPLACE INTO states VALUES (?, ?)", rows)
            content = b"".join(blob for key in keys for blob in stored(key) or ())
        return np.frombuffer(content, dtype=np.float16).reshape(len(prompts), len(reading.positions), -1)
