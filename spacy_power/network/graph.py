"""Write a stored encoder's layers as a graph for ONNX Runtime. The file holds only numbers, and the steps are here."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

_FUSED = "com.microsoft"


def encoder_graph(arrays: Mapping[str, np.ndarray], n_layers: int, n_heads: int, *, whole_numbers: bool) -> bytes:
    """Return a graph from a window's `embedded` pieces, and its words' `firsts`, to the words' `states` and `vectors`.

    Args:
        arrays: The stored weights.
        n_layers: How many layers they have.
        n_heads: How many heads of attention.
        whole_numbers: Whether to multiply in 8 bits, which is quicker on a CPU and has no kernel on a GPU.
    """
    nodes: list[Any] = []
    constants: list[Any] = []

    def step(operator: str, *inputs: str | np.ndarray, n_outputs: int = 1, **attributes: Any) -> Any:
        names = []
        for each in inputs:
            if not isinstance(each, str):
                constants.append(numpy_helper.from_array(each, each := f"constant{len(constants)}"))
            names.append(each)
        outputs = [f"step{len(nodes)}.{number}" for number in range(n_outputs)]
        nodes.append(helper.make_node(operator, names, outputs, **attributes))
        return outputs if n_outputs > 1 else outputs[0]

    def linear(state: str, name: str) -> str:
        weight, scale, bias = (arrays[f"{name}.{part}"] for part in ("weight", "scale", "bias"))
        if whole_numbers:
            return step("DynamicQuantizeMatMul", state, weight.T, scale, "", bias, domain=_FUSED)
        return step("Add", step("MatMul", state, weight.T * scale), bias)

    def normalized(state: str, name: str) -> str:
        return step("LayerNormalization", state, arrays[f"{name}.weight"], arrays[f"{name}.bias"], epsilon=1e-12)

    state = normalized("embedded", "norm")
    for layer in range(n_layers):
        asked = step("Split", linear(state, f"{layer}.asking"), n_outputs=3, axis=2)
        attended = step("MultiHeadAttention", *asked, num_heads=n_heads, domain=_FUSED)
        state = normalized(step("Add", state, linear(attended, f"{layer}.attended")), f"{layer}.attended_norm")
        wide = step("Gelu", linear(state, f"{layer}.widen"), domain=_FUSED)
        state = normalized(step("Add", state, linear(wide, f"{layer}.narrow")), f"{layer}.narrow_norm")
    states = step("Gather", state, "firsts", axis=1)
    vectors = linear(step("Gelu", linear(states, "inner"), domain=_FUSED), "outer")

    declared = helper.make_tensor_value_info
    inputs = [
        declared("embedded", TensorProto.FLOAT, [1, "pieces", len(arrays["norm.bias"])]),
        declared("firsts", TensorProto.INT64, ["words"]),
    ]
    outputs = [declared(name, TensorProto.FLOAT, None) for name in (states, vectors)]
    operators = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    graph = helper.make_graph(nodes, "encoder", inputs, outputs, constants)
    return helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString()
