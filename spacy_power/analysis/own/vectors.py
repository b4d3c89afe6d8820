"""Read stored events' sentences again, for the vectors that a taught model learns from."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
import spacy

from spacy_power.analysis.highlight import SENTENCE_COLUMNS
from spacy_power.connotation.in_context.heads import HEADS, SCORES
from spacy_power.connotation.in_context.wording import hidden_words, passages
from spacy_power.frames.clauses import Clause
from spacy_power.frames.tree import LAYOUT, read_tree
from spacy_power.frames.word import Word
from spacy_power.layout.cleaned import Cleaned
from spacy_power.network.encoder import load_encoder
from spacy_power.network.weights import Weights
from spacy_power.reader.heads import ROLES
from spacy_power.run.parsing import PieceParser
from spacy_power.run.pipeline import DEFAULT_MODEL, build_pipeline

COLUMNS = [*SENTENCE_COLUMNS, "role", "negated", "passive", "modality"]
_AT_ONCE = 64
_REACH = 2000  # characters on each side of a trigger
_SPACES = re.compile(r"\s+")


class EventVectors:
    """Describes events by what the in-context encoder makes of them.

    Args:
        encoder: Its weights.
        manifest: The study's, which names the parser and the words for people.
        blind: Whether everyone is hidden, as for our own scores.
    """

    def __init__(self, encoder: Weights, manifest: Mapping[str, Any], *, blind: bool) -> None:
        name = manifest["parser"].get("name")
        self._parser = PieceParser(build_pipeline(name if name in spacy.util.get_installed_models() else DEFAULT_MODEL))
        self._people = set(manifest["components"].get("entity_power", {}).get("people_words", ()))
        self._encoder, self._blind = load_encoder(encoder), blind

    def __call__(self, events: pd.DataFrame) -> Iterator[tuple[Any, np.ndarray]]:
        """Yield each event's index and vector. They need the `COLUMNS`."""
        sentences: dict[tuple[str, int], list[Any]] = {}
        for event in events[COLUMNS].itertuples():
            start = max((event.verb_start - event.sentence_start) // _REACH - 1, 0) * _REACH
            sentences.setdefault((event.sentence[start : start + 3 * _REACH], event.sentence_start + start), []).append(
                event
            )
        keys = list(sentences)
        for batch in (keys[start : start + _AT_ONCE] for start in range(0, len(keys), _AT_ONCE)):
            texts = [Cleaned.unchanged(text).sub(_SPACES, " ") for text, _ in batch]
            for key, text, doc in zip(
                batch, texts, self._parser.parse_together([each.text for each in texts]), strict=True
            ):
                doc.user_data[LAYOUT] = text.text, [("prose", 0, len(text.text))]
                yield from self._read(doc, text, key[1], sentences[key])

    def _read(self, doc: Any, text: Cleaned, origin: int, events: list[Any]) -> Iterator[tuple[Any, np.ndarray]]:
        tree = read_tree(doc)
        starts = np.array([word.start for word in tree.words])

        def word_at(offset: int) -> Word:
            return tree.words[max(int(starts.searchsorted(text.find(offset - origin), "right")) - 1, 0)]

        places = [(word_at(event.verb_start), word_at(event.end_char - 1)) for event in events]
        clauses = [
            Clause(verb, verb.lemma, [head], [], [], event.passive, False, event.negated, event.modality)
            for event, (verb, head) in zip(events, places, strict=True)
        ]
        hidden = hidden_words(tree, self._people) | {head for _, head in places} if self._blind else set()
        for words, flags, shown in passages(tree, clauses, hidden):
            states, vectors = self._encoder(words, flags)
            for event, (verb, head) in zip(events, places, strict=True):
                if verb in shown:
                    at, own = shown[verb], shown.get(head, shown[verb])
                    ours = [HEADS.pair(f"{score} {event.role}", vectors, np.array([at]))[0, own] for score in SCORES]
                    acts = event.role == "agent"
                    parts = [states[at] * acts, states[at] * (not acts), states[own], states.mean(axis=0)]
                    facts = [*(event.role == role for role in ROLES), event.negated, event.modality != "actual", *ours]
                    yield (
                        event.Index,
                        np.concatenate([*(part / np.sqrt(len(part)) for part in parts), facts], dtype=np.float32),
                    )
