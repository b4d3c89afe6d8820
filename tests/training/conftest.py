import string

import pytest


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """Saves an untrained masked language model of a given kind, which spells most words letter by letter."""
    import torch
    import transformers

    words = ["less", "more", "has", "is", "power", "powerful", "than", "john", "amy", "paul", "lisa", "worse", "better"]
    letters = [prefix + letter for prefix in ("", "##") for letter in string.ascii_lowercase]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *words, *letters]
    sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 64}

    def save(kind="bert"):
        folder = tmp_path_factory.mktemp("encoders") / "tiny"
        torch.manual_seed(0)
        config = transformers.AutoConfig.for_model(kind, vocab_size=len(pieces), initializer_range=0.2, **sizes)
        transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
        transformers.BertTokenizer({piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
        return str(folder)

    return save


@pytest.fixture(scope="session")
def toy_gold():
    """Made-up verbs whose first letters give their label away, so that a tiny model can learn them."""
    endings = [first + second for first in "bdfgk" for second in "lmnp"]
    return {stem + ending: label for stem, label in (("zuz", 1), ("qoq", -1)) for ending in endings}
