"""The figures, the summary and the warnings that the command line gives."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

import spacy_power
from spacy_power import PowerError
from spacy_power.cli.app import app

ARTICLES = Path(__file__).parents[2] / "examples" / "articles.csv"
ODD = "\x1b[31m[red]<b>$x_^$\x07"


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    groups = {"migrants": ["migrant", "refugee"], ODD: ["police", "officer", "zookeeper"]}
    spacy_power.analyze(ARTICLES, groups=groups, triggers="all").save(folder)
    return folder


@pytest.mark.parametrize(
    "kind", ["scores --by outlet", "timeline --by date:quarter", "arcs --segments 2", "verbs", "pairs"]
)
def test_plot_saves_each_figure_in_the_scores_in_context(results, tmp_path, kind):
    run("plot", results, *kind.split(), "-o", tmp_path / "a.svg", "--dimension", "power_in_context", "--title", ODD)
    text = " ".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())
    assert all(part in text for part in ("Power in context", "migrants", "\ufffd[31m[red]<b>$x_^$\ufffd"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("scores -o a.docx", "End its name in one of .png"),
        ("timeline -o a.png", "needs one --by"),
        ("pairs -o a.png --by outlet", "takes no --by"),
        ("scores -o a.png --segments 3", "is for arcs"),
        ("scores -o a.png --of migrant5", "Did you mean 'migrants'"),
    ],
)
def test_plot_names_a_mistake_and_writes_nothing(results, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(PowerError, match=message):
        run("plot", results, *arguments.split())
    assert not list(tmp_path.iterdir())


def test_the_summary_leads_with_the_scores_in_context_and_warns(results, tmp_path):
    printed = run("report", results, "-o", tmp_path / "out")
    row = spacy_power.load(results).scores().iloc[0]
    [line] = [line.split() for line in printed.stdout.splitlines() if "migrants" in line]
    assert [line[1], *line[5:8]] == [
        f"{row[name]:+.2f}" for name in ("power_in_context", "agency_in_context", "power", "agency")
    ]
    assert "(triggers: all)" in printed.stderr
    assert any(line.startswith("Warning:") and "zookeeper" in line for line in printed.stderr.splitlines())
    assert "zookeeper" in (tmp_path / "out" / "report.html").read_text("utf-8").partition('id="warnings"')[2][:500]
    assert not {"\x1b", "\x07"} & set(printed.output)
