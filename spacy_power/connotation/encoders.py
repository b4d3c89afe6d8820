"""Load pretrained transformers and read their frozen states."""

import json
import multiprocessing
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors import SafetensorError
from thinc.util import get_torch_default_device

from spacy_power.connotation.probes import Prompt
from spacy_power.errors import PowerError
from spacy_power.phrasing import clip

_BATCH_TOKENS = 768
# A long sentence before a probe loses its beginning.
_MAX_TOKENS = 192


class Reading(NamedTuple):
    """Which states to take from a prompt.

    Attributes:
        encoder: A model's name on the hub, optionally with "@revision", or its folder.
        layer: The layer to read. Those above it are never loaded.
        positions: Any of "verb", "mask", "all" and words of the text, at their last use. Each gives the mean state
            of its word pieces.
    """

    encoder: str
    layer: int
    positions: tuple[str, ...]


class Encoders:
    """Runs encoders on the device that spaCy uses, loading each on first use.

    Args:
        folder: Read encoders from here and not from the hub. It holds a folder for each, named by the last
            part of its name ("roberta-base"). For a head with one encoder it may be that folder itself.
    """

    def __init__(self, folder: str | None = None) -> None:
        self.folder = folder
        self._loaded: dict[tuple[str, int], tuple[Any, Any]] = {}

    def locate(self, encoder: str) -> str:
        """Return where to load an encoder from."""
        return locate(encoder, self.folder)

    def read(self, reading: Reading, prompts: Sequence[Prompt]) -> np.ndarray:
        """Return float16 states, shaped (prompts, positions, width)."""
        tokenizer, model = self._load(reading.encoder, reading.layer)
        texts, spans = zip(*(prompt.masked(tokenizer.mask_token) for prompt in prompts), strict=True)
        pieces = tokenizer(list(texts), return_offsets_mapping=True, truncation=True, max_length=_MAX_TOKENS)
        states = np.empty((len(prompts), len(reading.positions), model.config.hidden_size), dtype=np.float16)
        for batch in equal_length_batches(pieces["input_ids"]):
            ids = torch.tensor([pieces["input_ids"][i] for i in batch], device=model.device)
            with fork_safe(), torch.inference_mode():
                hidden = model(input_ids=ids).last_hidden_state.cpu().numpy()
            for i, rows in zip(batch, hidden, strict=True):
                for j, position in enumerate(reading.positions):
                    start = texts[i].rfind(position)
                    span = spans[i].get(position, (start, start + len(position)))
                    chosen = rows if position == "all" else rows[within(pieces["offset_mapping"][i], span)]
                    states[i, j] = chosen.mean(axis=0) if len(chosen) else rows.mean(axis=0)
        return states

    def _load(self, encoder: str, layer: int) -> tuple[Any, Any]:
        if (encoder, layer) not in self._loaded:
            self._loaded[encoder, layer] = load_pretrained(encoder, folder=self.folder, layers=layer)
        return self._loaded[encoder, layer]


def within(offsets: Sequence[tuple[int, int]], span: tuple[int, int]) -> list[int]:
    """Return the indices of the word pieces that overlap a span of characters."""
    return [i for i, (start, end) in enumerate(offsets) if start < span[1] and end > span[0]]


def equal_length_batches(sequences: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Group the indices of sequences so that no batch needs padding."""
    by_length = defaultdict(list)
    for i, sequence in enumerate(sequences):
        by_length[len(sequence)].append(i)
    for length, indices in by_length.items():
        size = max(1, _BATCH_TOKENS // length)
        for start in range(0, len(indices), size):
            yield indices[start : start + size]


def locate(encoder: str, folder: str | None) -> str:
    """Return the encoder's copy in a folder, laid out as `Encoders` says, or with no folder its name."""
    if not folder:
        return encoder
    root, name = Path(folder).expanduser(), Path(encoder.partition("@")[0]).name
    for path in (root / name, root):
        if (path / "config.json").is_file():
            # A folder that is named otherwise may hold any model, so its own record of what it is must not differ.
            recorded = Path(str(json.loads((path / "config.json").read_bytes()).get("_name_or_path") or name)).name
            if name not in (path.name, recorded):
                raise PowerError(
                    f"{str(path)!r} holds {recorded}, and not {name}. Save a copy of that in {str(root / name)!r}."
                )
            return str(path)
    raise PowerError(f"There is no encoder in {str(root / name)!r}. Save a copy of {encoder} there.")


def load_pretrained(
    encoder: str,
    *,
    folder: str | None = None,
    layers: int | None = None,
    masked_lm: bool = False,
    attention: bool = False,
) -> tuple[Any, Any]:
    """Return a tokenizer and a model, in evaluation mode and on spaCy's device.

    Args:
        encoder: A model's name on the hub, optionally with "@revision", or its folder. The configuration, the
            weights and the tokenizer all come from that revision.
        folder: The user's `encoder` setting: read a local copy, and not the hub.
        layers: Load only this many layers.
        masked_lm: Load the language-modelling head too.
        attention: Let the model return its attention weights, which is slower.
    """
    import transformers

    encoder = locate(encoder, folder)
    name, _, revision = (encoder, "", "") if Path(encoder).is_dir() else encoder.partition("@")
    source = {"pretrained_model_name_or_path": name, "revision": revision or "main"}
    try:
        with fork_safe(), quiet():
            config = transformers.AutoConfig.from_pretrained(**source)
            if layers and layers > config.num_hidden_layers:
                raise PowerError(f"{name} has {config.num_hidden_layers} layers, so it has no layer {layers}.")
            config.num_hidden_layers = layers or config.num_hidden_layers
            if hasattr(config, "decoder_layers") and not masked_lm:
                config.decoder_layers = 0
            plain = transformers.AutoModelForTextEncoding if config.model_type == "t5" else transformers.AutoModel
            loader = transformers.AutoModelForMaskedLM if masked_lm else plain
            kernel = "eager" if attention else None
            options = {"dtype": torch.float32, "attn_implementation": kernel, "output_loading_info": True}
            model, loaded = loader.from_pretrained(**source, config=config, **options)
            tokenizer = transformers.AutoTokenizer.from_pretrained(**source, truncation_side="left")
    except OSError as error:
        raise PowerError(
            f"Could not load the encoder {encoder}. Check its name and your connection, "
            "or name a local copy with the `encoder` setting."
        ) from error
    except (SafetensorError, RuntimeError, ValueError, TypeError, EOFError) as error:
        raise PowerError(
            f"The encoder in {encoder} is damaged or incomplete ({clip(error, 200)}). Copy it again."
        ) from error
    if len(tokenizer) < config.vocab_size / 2:
        raise PowerError(f"The encoder in {encoder} has no tokenizer. Save its tokenizer's files there too.")
    if missing := sorted(key for key in loaded["missing_keys"] if "layer" in key and "pooler" not in key):
        raise PowerError(f"The encoder in {encoder} lacks weights such as {missing[0]}. Copy it again.")
    if hasattr(model, "decoder") and not masked_lm:
        model = model.get_encoder()
    return tokenizer, model.to(get_torch_default_device()).eval()


@contextmanager
def fork_safe() -> Iterator[None]:
    """In a child process, compute on one thread for a while. Usable as a decorator too.

    OpenMP's threads do not survive a fork, so a child that asks for any hangs if its parent has used them.
    """
    threads = torch.get_num_threads()
    if multiprocessing.parent_process() is not None:
        torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def half_precision() -> torch.autocast:
    """Train in bfloat16 on a processor that has it, where it is four times as fast. Predictions never use it."""
    return torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported())


@contextmanager
def quiet() -> Iterator[None]:
    """Hide the progress bar and the report on the layers that were left out on purpose."""
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
