from pathlib import Path

import pytest

from spacy_power import PowerError
from spacy_power.connotation.encoders import load_pretrained


def test_a_folder_without_a_tokenizer_is_refused(tiny_model):
    folder = Path(tiny_model())
    for path in [*folder.glob("*token*"), *folder.glob("vocab*")]:
        path.unlink()
    with pytest.raises(PowerError, match="tokenizer"):
        load_pretrained(str(folder))


def test_truncated_weights_are_named(tiny_model):
    weights = Path(tiny_model(), "model.safetensors")
    weights.write_bytes(weights.read_bytes()[:2000])
    with pytest.raises(PowerError, match="damaged or incomplete"):
        load_pretrained(str(weights.parent))
