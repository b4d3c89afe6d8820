"""Copy the trained resolvers into the package."""

from pathlib import Path

import typer

from spacy_power.entities.ranker.resolver import BUNDLED_RESOLVERS, Resolver
from spacy_power.entities.tables import BUNDLED


def main(trained: Path) -> None:
    """Bundle the last checkpoints in TRAINED/fast and TRAINED/transformer."""
    resolvers = {name: Resolver.load(str(trained / name / "model-last")) for name in BUNDLED_RESOLVERS}
    for name, resolver in resolvers.items():
        (BUNDLED / f"{name}.msgpack").write_bytes(resolver.to_bytes())


if __name__ == "__main__":
    typer.run(main)
