"""The tutorial notebooks run, and show what their text says that they show."""

import json
import re
import shutil
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell

ROOT = Path(__file__).parent.parent
TUTORIALS = ROOT / "docs" / "tutorials"


def cells(name, kind):
    notebook = json.loads((TUTORIALS / f"{name}.ipynb").read_text("utf-8"))
    return ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == kind]


@pytest.fixture
def run(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (folder := tmp_path / "docs" / "tutorials").mkdir(parents=True)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    shell = InteractiveShell()

    def run(name):
        for code in cells(name, "code"):
            shell.run_cell(code).raise_error()
        return shell.user_ns

    yield run
    shell.restore_sys_module_state()


def test_the_news_study_finds_that_the_papers_differ(run):
    study = run("news")["study"]
    for checked in (None, "marked.csv"):
        gaps = study.compare("police", "migrants", by="outlet", dimension="power_in_context", checked=checked)
        assert gaps.set_index("outlet")["difference"].gt(0).to_dict() == {"Courier": True, "Voice": False}
    assert Path("news_results/report.html").exists()


def test_the_doubts_give_each_narrator_their_chapters(run, data):
    shutil.copy(data / "corpora/novels/frankenstein.txt", ".")
    names = run("novel")
    assert names["first"].doubts()["entity"][0] == "Begone"
    assert set(names["answers"]) <= set(names["sheet"]["entity"])
    busiest = names["study"].events.groupby("section")["entity"].agg(lambda entities: entities.mode()[0])
    assert busiest[[2, 8, 16, 24]].tolist() == ["Robert Walton", "Victor", "creature", "Victor"]
    assert names["people"].sort_values("rank")["entity"].iloc[-1] == "Justine Moritz"


def test_voice_is_learnt(run, data):
    names = run("voice")
    assert len(names["marks"]) > 380
    assert names["taught"].taught("voice")["gain_low"][0] > 0


@pytest.mark.parametrize("name", ["news", "novel", "voice"])
def test_links_lead_somewhere(name):
    links = re.findall(r"\]\((?!https?:)([^)\s]+)\)", "\n".join(cells(name, "markdown")))
    assert links
    assert [link for link in links if not (TUTORIALS / link).exists()] == []
