import csv
import re
import subprocess
import sys
import textwrap
from io import StringIO

import pandas as pd
import pytest

import spacy_power
from spacy_power import PowerError


def test_the_files_agree_with_each_other(news, tmp_path):
    names = [path.name for path in news.export(tmp_path, by="outlet")]
    assert {"report.html", "group_scores.csv", "wordings.csv", "comparisons.csv", "comparisons_by.csv"} < set(names)
    events, entities = (
        pd.read_csv(tmp_path / "events.csv", dtype={"doc_id": str}),
        pd.read_csv(tmp_path / "entities.csv"),
    )
    assert list(entities)[:6] == ["entity", "kind", "power", "power_low", "power_high", "agency"]
    assert events.groupby("entity")["power"].mean().to_dict() == pytest.approx(
        entities.set_index("entity")["power"].to_dict()
    )
    texts = news.documents.set_index("doc_id")["text"]
    assert all(texts[row.doc_id][row.start_char : row.end_char] == row.mention for row in events.itertuples())
    within = pd.read_csv(tmp_path / "comparisons_within.csv").query("dimension == 'power'")
    assert within["difference"].tolist() == pytest.approx(news.compare(by="outlet")["difference"].tolist())
    verbs = pd.read_csv(tmp_path / "verb_counts.csv").query("dimension == 'agency'").groupby("entity", sort=False)
    assert verbs["contribution"].sum().tolist() == pytest.approx(news.scores()["agency"].tolist())


def test_stale_tables_go_and_other_files_stay(news, tmp_path):
    news.export(tmp_path / "out", by="outlet")
    (tmp_path / "out" / "groups.csv").write_text("mine")
    news.with_groups(None).export(tmp_path / "out")
    assert {path.name for path in (tmp_path / "out").glob("*.csv")} == {
        "events.csv",
        "entities.csv",
        "pairs.csv",
        "verb_counts.csv",
        "coverage.csv",
        "groups.csv",
    }
    (tmp_path / "events.csv").write_text("mine")
    with pytest.raises(PowerError, match="not written by spacy_power"):
        news.export(tmp_path)


@pytest.mark.parametrize(
    ("clauses", "groups", "outlet"),
    [([], None, None), ([("Ann", "run", None)], {"a": ["Ann"], "b": ["y"]}, None), ([], {"a": ["x"]}, "Voice")],
)
def test_a_study_with_nothing_to_score_still_exports(make, tmp_path, clauses, groups, outlet):
    study = make({"d": clauses}, groups, columns={"outlet": ("text", [outlet])}).filter("outlet != 'Voice'")
    study.export(tmp_path, by="outlet")
    assert len(pd.read_csv(tmp_path / "events.csv")) == len(clauses)
    assert study.summary()["power"].isna().all()


def test_no_cell_is_a_formula(make, tmp_path):
    columns = {"@note": ("text", ["+cmd"]), "change": ("text", ["-5"])}
    make({"=1+1": [("=SUM(A1)", "fear", "Bob")]}, {"-g": ["Bob"]}, columns=columns).export(tmp_path, by="@note")
    cells = {cell for path in tmp_path.glob("*.csv") for row in csv.reader(StringIO(path.read_text())) for cell in row}
    assert {"'=SUM(A1)", "'=1+1", "'@note", "'+cmd", "'-g", "-5", "-1"} < cells
    assert not [cell for cell in cells if re.match(r"[=+@]|-\D", cell)]


@pytest.mark.slow
def test_saving_and_loading_in_a_new_process_changes_nothing(news, tmp_path):
    (lexicon := tmp_path / "mine.csv").write_text("verb,power,warmth\nhelp,equal,0.5\n")
    study = news.filter("not in_quote").rescore(lexicon, corrections={"arrest": 0.5}, targets=True)
    study.save(tmp_path / "study")
    lexicon.unlink()
    script = "import spacy_power, sys; spacy_power.load(sys.argv[1]).export(sys.argv[2], by='outlet')"
    subprocess.run([sys.executable, "-c", script, tmp_path / "study", tmp_path / "after"], check=True)
    for path in study.export(tmp_path / "before", by="outlet"):
        assert path.read_bytes() == (tmp_path / "after" / path.name).read_bytes(), path.name
    assert "007" in set(spacy_power.load(tmp_path / "study").events["doc_id"])


def test_a_novel_gives_the_same_entities_however_it_is_wrapped(nlp, tmp_path):
    paragraph = (
        "Anne Elliot thanked Captain Wentworth, and she feared him. He praised her sister and obeyed Lady Russell. "
    )
    tables = []
    for number, (width, newline) in enumerate([(10_000, "\n"), (60, "\n"), (60, "\r\n")]):
        text = "\n\n".join([textwrap.fill(paragraph * 3, width)] * 12).replace("\n", newline)
        (path := tmp_path / f"{number}.txt").write_bytes(text.encode())
        tables.append(spacy_power.analyze(path, nlp=nlp).scores().to_csv())
    assert "Anne Elliot" in tables[0]
    assert tables[0] == tables[1] == tables[2]


def test_the_methods_follow_the_manifest(nlp):
    study = spacy_power.analyze(["The officer arrested Maria."], nlp=nlp)
    text = study.methods(average="documents", seed=7)
    for fact in (f"spacy_power {spacy_power.__version__}", "en_core_web_sm", "means in each document", "seed 7"):
        assert fact in text
    assert "Rashkin" not in text + study.bibtex().replace("Hannah Rashkin", "")
    assert re.findall(r"@\w+\{(\D+)", study.bibtex())[1:] == ["honnibal", "sap", "khanehzar", "antoniak"]
