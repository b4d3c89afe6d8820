import errno
import gc
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from spacy_power import __version__, load
from spacy_power.cli import app as cli
from spacy_power.run import job, worker

EXAMPLES = Path(__file__).parents[2] / "examples"
EVENT_COLUMNS = (
    "doc_id entity group role predicate power_in_context agency_in_context power agency sentence mention verb"
)
ENTITY_COLUMNS = (
    "entity kind power_in_context power_in_context_low power_in_context_high agency_in_context power agency"
)


def main(*arguments):
    thresholds = gc.get_threshold()
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as stopped:  # noqa: PT012
        patch.setattr(sys, "argv", ["spacy-power", *map(str, arguments)])
        patch.setattr(gc, "freeze", lambda: None)
        cli.main()
    gc.set_threshold(*thresholds)
    return stopped.value.code


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a command in a folder that holds a.txt, check its exit status, and return what it printed."""
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text("The officer arrested Maria. The judge did not help Maria.")

    def run(*arguments, status=0):
        capsys.readouterr()
        code = main(*arguments)
        printed = capsys.readouterr()
        assert code == status, printed.err
        return printed

    return run


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    question = ("--groups", EXAMPLES / "groups.yml", "--by", "outlet", "--where", "not in_quote")
    assert main("analyze", EXAMPLES / "articles.csv", "-o", folder, *question) == 0
    return folder


def table(path):
    return pd.read_csv(path, dtype={"doc_id": str})


def test_analyze_writes_the_tables_and_the_report(results):
    events, entities = table(results / "events.csv"), table(results / "entities.csv")
    assert list(events)[:12] == EVENT_COLUMNS.split()
    assert list(entities)[:8] == ENTITY_COLUMNS.split()
    assert events["doc_id"].nunique() == 36
    assert "007" in set(events["doc_id"])
    assert not events["in_quote"].any()
    power = table(results / "scores_by.csv").set_index(["entity", "outlet"])["power"]
    assert power["migrants", "Courier"] < power["migrants", "Voice"]
    assert "Courier" in (results / "report.html").read_text(encoding="utf-8")


def test_report_writes_the_same_files_without_parsing(run, results, monkeypatch):
    monkeypatch.setattr("spacy.load", None)
    printed = run("report", results, "-o", "again")
    assert "filter applies: not in_quote" in printed.err
    assert "Courier" in printed.out
    assert {path.name: path.read_bytes() for path in Path("again").glob("*.csv")} == {
        path.name: path.read_bytes() for path in results.glob("*.csv")
    }


def test_report_takes_another_question_and_leaves_the_study_as_it_was(run, results):
    folder = shutil.copytree(results, Path("copy"))
    Path("mine.csv").write_text("verb,power\nenforce,theme\n")
    run("report", folder, "--where", "in_quote", "--groups", "", "--by", "", "--corrections", "mine.csv")
    events = table(folder / "events.csv")
    assert events["in_quote"].all()
    assert set(events.query("predicate == 'enforce'")["power"]) == {-1}
    assert not [*folder.glob("*_by.csv"), *folder.glob("group_scores.csv")]
    assert load(folder).manifest == load(results).manifest


def test_compare(run, results):
    printed = run("compare", results, "migrants", "--by", "outlet", "--seed", 3, "--csv", "out.csv")
    expected = load(results).compare("migrants", by="outlet", seed=3)
    assert table("out.csv")["p"].tolist() == pytest.approx(expected["p"].tolist())
    assert f"{expected['difference'][0]:+.2f}" in printed.out


def test_sensitivity(run, results):
    assert "narration only" in run("sensitivity", results, "migrants", "police").out


def test_sample_and_validate(run, results):
    assert "Wrote 10 events" in run("sample", results, "sheet.csv", "--size", 10).err
    sheet = pd.read_csv("sheet.csv", dtype=str)
    marks = sheet.columns[sheet.isna().all() & sheet.columns.str.contains("entity|role|direction")]
    sheet.assign(**dict.fromkeys(marks, "yes")).to_csv("sheet.csv", index=False)
    run("validate", "sheet.csv", "--csv", "out.csv")
    assert set(table("out.csv")["accuracy"]) == {1}


def test_methods(run, results):
    assert run("methods", results).out.strip() == load(results).methods().strip()
    assert "@inproceedings{sap2017" in run("methods", results, "--bibtex").out


def test_verbs(run):
    Path("mine.csv").write_text("verb,power\narrest,theme\n")
    run("verbs", "Arrests", "zzzq", "--lexicon", "mine.csv", "--csv", "out.csv")
    scores = table("out.csv")
    assert scores[["predicate", "source"]].to_numpy().tolist() == [["arrest", "lexicon"], ["zzzq", "unscored"]]
    assert scores["power"][0] == -1


def test_settings_come_from_a_config_file_and_options_win(run):
    Path("mine.csv").write_text("verb,power\nhelp,theme\n")
    Path("my.cfg").write_text(
        '[components.power_connotation]\nnegated = "score"\n\n[components.entity_power]\ncoref = "fast"\n'
    )
    run("analyze", "a.txt", "-o", "out", "--config", "my.cfg", "--coref", "none", "--lexicon", "mine.csv")
    assert load("out").manifest["components"]["entity_power"]["coref"] == "none"
    assert table("out/events.csv").query("predicate == 'help' and role == 'agent'")["power"].tolist() == [-1]


def test_users_text_stays_text(run):
    hostile = ["=SUM(A1)", "<script>alert(1)</script>", "[bold]$x$\x1b[2J"]
    texts = [f"{value} The police arrested him." for value in hostile]
    pd.DataFrame({"id": hostile, "outlet": hostile, "text": texts}).to_csv("a.csv", index=False)
    Path("groups.yml").write_text("police: [police]")
    printed = run("analyze", "a.csv", "-o", "out", "--groups", "groups.yml", "--by", "outlet")
    assert "[bold]$x$\ufffd[2J" in printed.out
    assert set(table("out/events.csv")["doc_id"]) == {"'=SUM(A1)", *hostile[1:]}
    for path in Path("out").glob("*.csv"):
        assert not pd.read_csv(path, dtype=str).stack().str.startswith("=", na=False).any()
    assert "<script>alert" not in Path("out/report.html").read_text(encoding="utf-8")


def test_failed_documents_set_the_exit_status(run, monkeypatch):
    flatten = worker.flatten
    monkeypatch.setattr(worker, "flatten", lambda one, *rest: 1 / (one.doc_id != "b") and flatten(one, *rest))
    Path("a.csv").write_text("id,text\na,The police thanked her.\nb,She left.\nc,\n")
    printed = run("analyze", "a.csv", "-o", "out", status=3)
    assert "no text: 'c'" in printed.err
    assert "Document 'b' failed: ZeroDivisionError" in printed.err
    assert set(table("out/events.csv")["doc_id"]) == {"a"}
    assert [failure["doc_id"] for failure in json.loads(Path("out/manifest.json").read_text())["failed"]] == ["b"]


def test_a_blank_text_is_refused(run):
    Path("a.txt").write_text(" \n")
    assert "nothing is written in 'a'" in run("analyze", "a.txt", "-o", "out", status=1).err
    assert not Path("out").exists()


def test_a_full_disk_is_one_message(run, monkeypatch):
    def write_part(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(job, "write_part", write_part)
    assert "run the same command again" in run("analyze", "a.txt", "-o", "out", status=1).err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--by", "outlet"], "no column 'outlet'"),
        (["--where", "not in_qoute"], "in_quote"),
        (["--groups", "missing.yml"], "no groups file"),
        (["--lexicon", "missing.csv"], "missing.csv"),
        (["--model", "en_core_web_xl"], "spacy download en_core_web_xl"),
        (["--config", "a.txt"], "[components.entity_power]"),
        (["--config", "missing.cfg"], "missing.cfg"),
        (["--max-chars", "10"], "Document 'a' has more than 10"),
        (["--gpu", "--workers", "2"], "one process"),
        (["--gpu"], "spaCy finds none"),
        (["missing.txt"], "no file or folder 'missing.txt'"),
    ],
)
def test_mistakes_are_refused_before_any_parsing(run, monkeypatch, options, message):
    monkeypatch.setattr("spacy.prefer_gpu", lambda: False)
    assert message in run("analyze", "a.txt", "-o", "out", *options, status=1).err.partition("Error: ")[2]
    assert not Path("out/manifest.json").exists()


@pytest.mark.parametrize("command", ["report .", "compare . a b", "sensitivity . a b", "sample . a.csv", "methods ."])
def test_commands_need_a_study(run, command):
    assert "holds no study" in run(*command.split(), status=1).err


def test_an_unknown_name_gets_a_suggestion(run, results):
    assert "migrants" in run("compare", results, "migrans", "police", status=1).err


def test_help_and_bad_usage(run):
    assert run("--version").out == f"spacy-power {__version__}\n"
    assert "transformer" in run("analyze", "a.txt", "-o", "out", "--coref", "best", status=2).err


def test_bad_input_is_refused_before_the_slow_imports(tmp_path):
    (tmp_path / "a.csv").write_text("id,text\n1,She left.\n1,He stayed.\n")
    command = [sys.executable, "-X", "importtime", "-m", "spacy_power.cli", "analyze", "a.csv", "-o", "out"]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    imported = {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}
    assert "Two documents have the id '1'" in finished.stderr
    assert "typer" in imported
    assert not imported & {"spacy", "torch", "pandas"}
    assert not (tmp_path / "out").exists()
