"""Imports point only up the table in docs/architecture.md."""

import ast
from pathlib import Path

import spacy_power

LAYERS = [
    "layout",
    "files",
    "conditions",
    "network",
    "reader",
    "frames",
    "connotation",
    "entities",
    "pipeline",
    "corpus",
    "store",
    "run",
    "analysis",
    "output",
    "study",
    "api",
    "riveter",
    "cli",
    "training",
]


def test_imports_point_up():
    package = Path(spacy_power.__file__).parent
    pairs = {
        (path.relative_to(package).with_suffix("").parts[0], node.module.split(".")[1])
        for path in package.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("spacy_power.")
    }
    assert ("pipeline", "frames") in pairs
    assert [pair for pair in pairs if set(pair) <= set(LAYERS) and LAYERS.index(pair[0]) < LAYERS.index(pair[1])] == []
