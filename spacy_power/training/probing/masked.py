"""A masked language model that fills the mask of a probe, and learns to fill it better."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import torch

from spacy_power.connotation.encoders import equal_length_batches, half_precision, load_pretrained
from spacy_power.connotation.probes import Prompt
from spacy_power.errors import PowerError

_Ids = tuple[int, ...]


@dataclass(frozen=True)
class Tuning:
    """How to fine-tune, by default as the paper does. `max_steps` of 0 sets no limit; `decay` lowers the rate to 0."""

    epochs: int = 5
    max_steps: int = 0
    batch_size: int = 64
    learn_rate: float = 1e-5
    decay: bool = False


class MaskedModel:
    """A masked language model, read at its mask.

    Args:
        name: Its name on the hub, optionally with "@revision", or its folder.
        top_layers: Fine-tune only this many layers, and compute the states below them once for each prompt.
            0 fine-tunes the whole model.
    """

    def __init__(self, name: str, top_layers: int = 0) -> None:
        self.name = name
        self.tokenizer, self.model = load_pretrained(name, masked_lm=True)
        self._lower: Any = None
        self._lower_states: dict[_Ids, torch.Tensor] = {}
        if 0 < top_layers < self.model.config.num_hidden_layers:
            self._split(top_layers)
        self._tuned = [parameter for parameter in self.model.parameters() if parameter.requires_grad]

    def probabilities(self, prompts: Sequence[Prompt], words: Sequence[str]) -> np.ndarray:
        """Return the probability of each word at each prompt's mask, shaped (prompts, words)."""
        columns = [self._word_id(word) for word in words]
        encoded = self._encode(prompts)
        distinct = list(dict.fromkeys(encoded))
        found: dict[_Ids, np.ndarray] = {}
        for indices in equal_length_batches(distinct):
            batch = [distinct[i] for i in indices]
            with torch.no_grad():
                chances = self._logits(batch).log_softmax(dim=-1)[:, columns].cpu().double().exp()
            found.update(zip(batch, chances.numpy(), strict=True))
        return np.array([found[ids] for ids in encoded])

    @contextmanager
    def fine_tuned(
        self, prompts: Sequence[Prompt], words: Sequence[str], tuning: Tuning, seed: int = 0
    ) -> Iterator["MaskedModel"]:
        """Train the model to put each word at its prompt's mask. Leaving the block restores the weights."""
        word_ids = {word: self._word_id(word) for word in set(words)}
        examples = list(zip(self._encode(prompts), (word_ids[word] for word in words), strict=True))
        pretrained = [parameter.detach().clone() for parameter in self._tuned]
        optimizer = torch.optim.Adam(self._tuned, lr=tuning.learn_rate, fused=True)
        batches = list(islice(_batches(examples, tuning, seed), tuning.max_steps or None))
        schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0 if tuning.decay else 1.0, len(batches))
        torch.manual_seed(seed)
        try:
            self.model.train()
            for batch in batches:
                self._accumulate(batch)
                torch.nn.utils.clip_grad_norm_(self._tuned, 1.0)
                optimizer.step()
                schedule.step()
                optimizer.zero_grad()
            self.model.eval()
            yield self
        finally:
            self.model.eval()
            for parameter, value in zip(self._tuned, pretrained, strict=True):
                parameter.data.copy_(value)

    def _accumulate(self, batch: list[tuple[_Ids, int]]) -> None:
        # Baseline prompts repeat, so each distinct example runs once and is weighted by its count.
        counts = Counter(batch)
        inputs, targets = zip(*counts, strict=True)
        device = self.model.device
        with half_precision():
            logits = self._logits(inputs)
        losses = torch.nn.functional.cross_entropy(
            logits.float(), torch.tensor(targets, device=device), reduction="none"
        )
        (losses @ torch.tensor([count / len(batch) for count in counts.values()], device=device)).backward()

    def _logits(self, batch: Sequence[_Ids]) -> torch.Tensor:
        """Return the logits at the masks, shaped (batch, vocabulary)."""
        inputs = self.tokenizer.pad({"input_ids": list(map(list, batch))}, padding_side="right", return_tensors="pt")
        masks = [ids.index(self.tokenizer.mask_token_id) for ids in batch]

        def keep_masks(module: Any, args: Any, output: Any) -> None:
            # Projecting every position onto the vocabulary would cost as much as five more layers.
            output.last_hidden_state = output.last_hidden_state[range(len(batch)), masks].unsqueeze(1)

        with ExitStack() as hooks:
            hooks.enter_context(self.model.base_model.register_forward_hook(keep_masks))
            if self._lower is not None:
                states = self._read_lower(batch)
                hooks.enter_context(self._entry.register_forward_hook(lambda *_: states))
            return self.model(**inputs.to(self.model.device)).logits[:, 0]

    def _read_lower(self, batch: Sequence[_Ids]) -> torch.Tensor:
        new = [ids for ids in dict.fromkeys(batch) if ids not in self._lower_states]
        for indices in equal_length_batches(new):
            chunk = [new[i] for i in indices]
            with torch.no_grad(), torch.autocast("cpu", enabled=False):
                states = self._lower(input_ids=torch.tensor(chunk, device=self.model.device)).last_hidden_state
            self._lower_states.update(zip(chunk, states, strict=True))
        return torch.nn.utils.rnn.pad_sequence([self._lower_states[ids] for ids in batch], batch_first=True)

    def _split(self, top_layers: int) -> None:
        """Leave only the top layers in the model, to be fed the states of a frozen copy of the rest."""
        sample = self._encode([Prompt("It is  than that.", (0, 0), 6)])
        with torch.no_grad():
            whole = self._logits(sample)
        base, depth = self.model.base_model, self.model.config.num_hidden_layers
        _, self._lower = load_pretrained(self.name, layers=depth - top_layers)
        if self.model.config.model_type == "albert":
            # Its one layer is applied again and again, so the top gets a copy of its own.
            self._entry, top = base.encoder.embedding_hidden_mapping_in, base.encoder.albert_layer_groups
        else:
            self._entry = base.embeddings
            top = next(part for part in base.modules() if isinstance(part, torch.nn.ModuleList) and len(part) == depth)
            del top[:-top_layers]
        self.model.config.num_hidden_layers = top_layers
        self.model.requires_grad_(False)
        top.requires_grad_(True)
        with torch.no_grad():
            if not torch.allclose(whole, self._logits(sample), atol=1e-2):
                raise PowerError(f"The layers of {self.name} cannot be run apart. Set top_layers to 0.")

    def _encode(self, prompts: Sequence[Prompt]) -> list[_Ids]:
        texts = [prompt.masked(self.tokenizer.mask_token)[0] for prompt in prompts]
        return list(map(tuple, self.tokenizer(texts)["input_ids"]))

    def _word_id(self, word: str) -> int:
        ids = self.tokenizer(" " + word, add_special_tokens=False)["input_ids"]
        if len(ids) != 1 or ids[0] == self.tokenizer.unk_token_id:
            raise PowerError(f"{word!r} is not a single token of {self.name}, so no mask can hold it. Choose another.")
        return ids[0]


def _batches(examples: list[tuple[_Ids, int]], tuning: Tuning, seed: int) -> Iterator[list[tuple[_Ids, int]]]:
    shuffler = random.Random(seed)
    for _ in range(tuning.epochs):
        shuffler.shuffle(examples)
        for start in range(0, len(examples), tuning.batch_size):
            yield examples[start : start + tuning.batch_size]
