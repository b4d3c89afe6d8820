"""The commands `train`, `evaluate` and `compare` of project.yml."""

import json
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import typer

from spacy_power.assets import fetch
from spacy_power.connotation.head import BUNDLED, Head
from spacy_power.connotation.lexica import load_lexicon
from spacy_power.connotation.scores import Use
from spacy_power.errors import PowerError
from spacy_power.training.head import evaluate, in_text
from spacy_power.training.head.cache import CachedEncoders
from spacy_power.training.head.compare import compare
from spacy_power.training.head.labels import Labels
from spacy_power.training.head.train import PREDICATES, compile_head, read_config, table_predicates, train
from spacy_power.training.probing.protocol import read_gold

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
CONFIG, CACHE = Path("configs/head.cfg"), Path("training/states.sqlite")


@app.command("train")
def train_head(
    output: Path,
    config: Path = CONFIG,
    lexicon: str = "sap",
    data: str = "",
    encoder: str = "",
    cache: Path = CACHE,
    predicates: Path = PREDICATES,
) -> None:
    """Train a head on a lexicon, compile its table, and write both to OUTPUT."""
    entries = load_lexicon(lexicon, data)
    labels = Labels.from_lexicon(entries)
    listed = table_predicates(predicates)
    head = compile_head(train(read_config(config, encoder=encoder, cache=cache), labels), entries, listed)
    head.to_disk(output)
    typer.echo(f"Trained on {len(labels.predicates):,} verbs and wrote a table of {len(head.rows):,} to {output}.")


@app.command("evaluate")
def evaluate_head(
    output: Path,
    head: Path = BUNDLED,
    config: Path = CONFIG,
    lexicon: str = "sap",
    data: str = "",
    encoder: str = "",
    cache: Path = CACHE,
    verbs: Path = Path("assets/probe_verbs.txt"),
    only: list[str] | None = None,
) -> None:
    """Measure a head and the config that it was trained with, and write the figures to OUTPUT as JSON."""
    entries, compiled = load_lexicon(lexicon, data), Head.from_disk(head)
    settings, encoders = read_config(config, encoder=encoder, cache=cache), CachedEncoders(cache, encoder)

    def news() -> list[Use]:
        return in_text.uses_with_theme(pd.read_csv(fetch("corpora/wikinews_2019.csv", data)).text.dropna()[::8])

    measures: dict[str, Callable[[], dict]] = {
        "fit": lambda: evaluate.table_fit(compiled, entries),
        "held_out": lambda: evaluate.cross_validate(settings, Labels.from_lexicon(entries)),
        "paper_protocol": lambda: evaluate.paper_protocol(settings, read_gold(verbs, load_lexicon("sap", data))),
        "names": lambda: evaluate.name_swaps(compiled, encoders),
        "context": lambda: in_text.context_departures(compiled, encoders, news()),
    }
    if unknown := set(only or ()) - set(measures):
        raise PowerError(f"There is no measure {sorted(unknown)}. Choose from {', '.join(measures)}.")
    figures = {}
    for name in only or measures:
        figures[name] = measures[name]()
        typer.echo(f"{name}: {json.dumps(figures[name])}")
    _write(figures, output)


@app.command("compare")
def compare_heads(
    output: Path, config: Path = CONFIG, lexicon: str = "sap", data: str = "", encoder: str = "", cache: Path = CACHE
) -> None:
    """Compare variants of a config on inner folds, and write the figures to OUTPUT as JSON."""
    settings = read_config(config, encoder=encoder, cache=cache)
    labels = Labels.from_lexicon(load_lexicon(lexicon, data))
    other = Labels.from_lexicon(load_lexicon("rashkin", data)) if lexicon == "sap" else None
    figures = compare(settings, labels, CachedEncoders(cache, encoder), other)
    typer.echo(pd.DataFrame(figures["inner_macro_f1"]).T.to_string())
    typer.echo(f"Chosen in each fold: {', '.join(figures['chosen'])}\nouter: {json.dumps(figures['outer'])}")
    _write(figures, output)


def _write(figures: dict, output: Path) -> None:
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(json.dumps(figures, indent=1), encoding="utf-8")


if __name__ == "__main__":
    try:
        app()
    except PowerError as error:
        raise SystemExit(f"Error: {error}") from None
