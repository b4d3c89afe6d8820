"""Go on training a stored model from a marked blind sheet."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import torch
from spacy.language import Language

from spacy_power.analysis.validation.marks import is_blind, read_marks
from spacy_power.connotation.encoders import load_pretrained
from spacy_power.connotation.in_context.reader import Reader
from spacy_power.connotation.in_context.stored import StoredModel, unpack_words
from spacy_power.connotation.scores import IN_CONTEXT
from spacy_power.errors import PowerError
from spacy_power.store.stored import StoredStudy
from spacy_power.training.context.examples import examples_of, parse
from spacy_power.training.context.fast import FastNetwork, train_fast
from spacy_power.training.context.labels import LABEL_SCALE, OffsetLabels
from spacy_power.training.context.records import N_KEPT, Example, items_of
from spacy_power.training.context.transformer import add_deltas, deltas_of, train_reader


def sheet_examples(nlp: Language, study: Path, sheets: Sequence[Path]) -> list[Example]:
    """Return the rated events of some sheets, found again in the study that they were drawn from."""
    stored = StoredStudy.open(study)
    events = stored.table("events", ["doc_id", "frame_id", "role", "verb_start", "start_char", "end_char"])
    rows = pd.concat([_ratings(sheet, events) for sheet in sheets]).rename(
        columns={"start_char": "start", "end_char": "end"}
    )
    texts = stored.table("documents", ["doc_id", "text"]).set_index("doc_id")["text"]
    examples: list[Example] = []
    for doc_id, rated in rows.groupby("doc_id"):
        tree, cleaned = parse(nlp, texts[doc_id])
        examples += examples_of(tree, OffsetLabels(rated, cleaned))
    if not examples:
        raise PowerError(f"No row of {', '.join(map(str, sheets))} has a rating. Fill in the column 'rating'.")
    return examples


def _ratings(sheet: Path, events: pd.DataFrame) -> pd.DataFrame:
    marks = read_marks(sheet)
    if not is_blind(marks) or (dimension := marks["dimension"].iloc[0]) not in IN_CONTEXT:
        raise PowerError(
            f"{sheet} does not rate a score in context. "
            "Draw a sheet with blind=True and dimension='power_in_context' or 'agency_in_context'."
        )
    # A rating of another role than ours is a lesson about roles, and not about scores.
    marks = marks[marks["rating"].notna() & marks["their_role"].fillna(marks["role"]).eq(marks["role"])]
    rated = events.reindex(marks["row"])
    if any(rated[column].tolist() != marks[column].tolist() for column in ("doc_id", "frame_id")):
        raise PowerError(f"{sheet} was drawn from another study. Give the folder that it came from.")
    return rated.assign(**{dimension.removesuffix("_in_context"): LABEL_SCALE * marks["rating"].to_numpy()})


def adapt(
    stored: StoredModel, examples: list[Example], settings: Mapping[str, Any], folder: str | None = None
) -> StoredModel:
    """Return a model that has taken a few more small steps, on these examples alone."""
    torch.manual_seed(0)
    meta, weights = stored.meta, stored.weights
    if meta["model"] == "fast":
        network = FastNetwork.from_weights(weights, settings["dropout"])
        train_fast(network, items_of(examples), settings)
        return StoredModel.build(meta, network.compile())
    tokenizer, encoder = load_pretrained(meta["encoder"], folder=folder, layers=meta["layers"])
    reader = Reader(tokenizer, encoder, list(unpack_words(weights["words"])), N_KEPT)
    add_deltas(reader, next(len(array) for name, array in weights.items() if name.endswith(".down")), weights)
    train_reader(reader, examples, settings)
    return StoredModel.build(meta, deltas_of(reader))
