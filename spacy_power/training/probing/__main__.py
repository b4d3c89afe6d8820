"""The command `probe` of project.yml."""

from pathlib import Path

import typer
from rich.progress import track
from spacy.util import load_config

from spacy_power.connotation.lexica import load_lexicon
from spacy_power.errors import PowerError
from spacy_power.training.probing.experiment import Experiment
from spacy_power.training.probing.protocol import read_gold
from spacy_power.training.probing.report import write_report


def probe(
    output: Path, config: Path = Path("configs/probe.cfg"), lexicon: str = "sap", data: str = "", gpu: int = -1
) -> None:
    """Run the probing experiments, or those that OUTPUT does not hold yet, and write their table and figure there."""
    if gpu >= 0:
        from thinc.api import require_gpu

        require_gpu(gpu)
    settings = load_config(config, interpolate=True)
    protocol = settings["protocol"]
    gold = read_gold(Path(protocol["verbs"]), load_lexicon(lexicon, data), protocol["dimension"])
    experiment = Experiment(settings, gold, output / "trials")
    results = [experiment.result(trial) for trial in track(list(experiment.trials()), "Trials")]
    typer.echo(write_report(results, output))


if __name__ == "__main__":
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(probe)
    try:
        app()
    except PowerError as error:
        raise SystemExit(f"Error: {error}") from None
