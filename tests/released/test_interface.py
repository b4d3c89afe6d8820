"""The first release's manual still works: its Python examples, its functions' arguments, and its commands."""

import inspect
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer.main
from typer.testing import CliRunner

import spacy_power
from spacy_power.cli.app import app
from spacy_power.output.plots.plots import Plots
from spacy_power.riveter import Riveter
from spacy_power.study import Study

FIXTURES = Path(__file__).with_name("fixtures")
EXAMPLES = dict(re.findall(r"(?ms)^### (\S+)\n(.*?)(?=^### |\Z)", (FIXTURES / "manual.txt").read_text("utf-8")))
RELEASED = json.loads((FIXTURES / "interface.json").read_text("utf-8"))
OWNERS = {"spacy_power": spacy_power, "Study": Study, "Plots": Plots, "Riveter": Riveter}
COMMANDS = [
    "analyze examples/articles.csv -o results/ --groups examples/groups.yml --by outlet",
    "compare results/ migrants police --by outlet",
    'report results/ -o narration/ --where "not in_quote"',
    "sensitivity results/ migrants police --csv sensitivity.csv",
    "sample results/ sheet.xlsx --size 10 --seed 1",
    f"validate {shlex.quote(str(FIXTURES / 'sheet.csv'))}",
    "methods results/ --bibtex",
    'verbs arrest "bow to"',
]


@pytest.fixture
def _in_a_copy(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parents[2] / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("_in_a_copy", "_forgetting_my_components")
@pytest.mark.parametrize("page", EXAMPLES)
def test_its_examples_run(page):
    exec(compile(EXAMPLES[page], page, "exec"), {})


@pytest.mark.usefixtures("_in_a_copy")
def test_its_commands_run():
    for command in COMMANDS:
        result = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
        assert (command, result.exit_code) == (command, 0)


@pytest.mark.parametrize("name", RELEASED["functions"])
def test_its_arguments_are_still_taken(name):
    owner, function = name.split(".")
    signature = inspect.signature(getattr(OWNERS[owner], function))
    positional, keywords = RELEASED["functions"][name]
    signature.bind(*positional, **dict.fromkeys(keywords))
    signature.bind(**dict.fromkeys(positional + keywords))


@pytest.mark.parametrize("name", RELEASED["commands"])
def test_its_flags_are_still_taken(name):
    command = typer.main.get_command(app).commands[name]
    assert set(RELEASED["commands"][name]) <= {flag for option in command.params for flag in option.opts}
