"""`python -m scripts.benchmark speed|models`: print Markdown tables. Run it on an idle machine."""

import os
import platform
import sys
from argparse import ArgumentParser
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.benchmark import models, speed
from scripts.benchmark.corpora import write_corpora
from spacy_power.errors import PowerError

_VECTOR_INSTRUCTIONS = ("AVX2", "AVX512F", "AVX512VNNI", "ASIMD", "ASIMDDP")


def main() -> None:
    """Run one step of the benchmark."""
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["speed", "models"])
    parser.add_argument("--data", default="", help="a local folder of the public data")
    parser.add_argument("--share", type=float, default=1.0, help="use only this share of each corpus")
    parser.add_argument("--rounds", type=int, default=3, help="how often to run each trial of speed")
    args = parser.parse_args()
    if not 0 < args.share <= 1:
        parser.error("--share must be above 0 and at most 1")
    # Every measured process inherits these.
    os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"))
    with TemporaryDirectory() as name:
        folder = Path(name)
        try:
            corpora = write_corpora(args.data, folder, args.share)
        except PowerError as error:
            sys.exit(str(error))
        if args.step == "speed":
            tables = speed.report(corpora, folder, max(args.rounds, 1))
        else:
            tables = models.report(corpora, folder, args.data, args.share)
        for table in tables:
            print(table, end="\n\n", flush=True)
    print(
        f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores ({_instructions()}), "
        "one thread a process; "
        f"Python {platform.python_version()}, spaCy {version('spacy')}."
    )


def _instructions() -> str:
    """Name the vector instructions on which the reader's speed depends."""
    from numpy._core._multiarray_umath import __cpu_features__ as features

    return ", ".join(name for name in _VECTOR_INSTRUCTIONS if features.get(name)) or "no vector instructions"


if __name__ == "__main__":
    main()
