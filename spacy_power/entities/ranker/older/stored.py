"""Read the file of a resolver of format 1 or 2."""

from typing import Any

import numpy as np
import srsly

from spacy_power.network.weights import Weights

_RENAMED = {"traits": "mentions", "values": "pairs"}
_LAYERS = ("rank.hidden", "rank.output", "abstain.hidden", "abstain.output")


def convert(stored: dict[str, Any]) -> list[Weights]:
    """Return its network, and any other that this is averaged with. The reader now does what their first layers did."""
    settings = {"features": "spacy_power.CorefFeatures.v1"} | stored["settings"]
    root, *layers = (
        {_RENAMED.get(name, name): np.frombuffer(raw, "<f2").reshape(shape) for name, (shape, raw) in node.items()}
        for node in stored["weights"]
    )
    arrays = root | {name: root[name][:, settings["width"] // 2 :] for name in ("mentions", "states") if name in root}
    for layer, node in zip(_LAYERS, layers[-len(_LAYERS) :], strict=True):
        arrays |= {f"{layer}.{name}": array for name, array in node.items()}
    other = stored.get("averaged_with") or stored.get("partner")
    own = Weights.build("resolver", arrays, **settings, vocabulary=stored["vocabulary"])
    return [own, *(convert(srsly.msgpack_loads(other)) if other else ())]
