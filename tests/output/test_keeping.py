"""An export replaces only what it wrote itself, and its workbook has what its CSV files have."""

from contextlib import ExitStack
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from spacy_power import PowerError, load
from spacy_power.output import export

CLAUSES = {"d": [("=Łukasz\x1b", "fear", "Bob")]}


def test_edited_and_foreign_files_stay(make, tmp_path):
    study = make(CLAUSES, {"g": ["Bob"]})
    study.export(tmp_path)
    for name in ("group_scores.csv", "scores_by.csv"):
        (tmp_path / name).write_text("mine")
    with pytest.raises(PowerError, match=r"group_scores\.csv was edited"):
        study.export(tmp_path)
    written = study.with_groups(None).export(tmp_path)
    others = {path.name: path.read_text() for path in tmp_path.glob("[!.]*") if path not in written}
    assert others == {"group_scores.csv": "mine", "scores_by.csv": "mine"}


@pytest.mark.parametrize("is_saved", [False, True])
def test_another_studys_tables_stay(make, tmp_path, is_saved):
    other = make(CLAUSES)
    if is_saved:
        other.save(tmp_path)
    other.export(tmp_path)
    with pytest.raises(PowerError, match="another study"):
        load(Path(__file__).parents[1] / "run" / "fixtures" / "study_v1").export(tmp_path)
    assert len(pd.read_csv(tmp_path / "events.csv")) == 2


def test_the_workbook(make, tmp_path, monkeypatch):
    study = make(CLAUSES, {"g": ["Bob"]})
    study.export(tmp_path)
    sheets = pd.read_excel(tmp_path / "tables.xlsx", sheet_name=None, engine="openpyxl")
    for name in ("group_scores", "entities", "events"):
        table = pd.read_csv(tmp_path / f"{name}.csv")
        assert (list(sheets[name]), list(sheets[name]["power"])) == (list(table), list(table["power"]))
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "tables.xlsx")["entities"] for cell in row]
    assert [cell.data_type for cell in cells if str(cell.value).startswith("=Łukasz")] == ["s"]
    monkeypatch.setattr(export, "WORKBOOK_ROWS", 1)
    study.export(tmp_path)
    assert "Open events.csv" in pd.read_excel(tmp_path / "tables.xlsx", "events", engine="openpyxl")["note"][0]


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_a_sheet_that_fails_leaves_no_half(make, tmp_path, name):
    resource = pytest.importorskip("resource")
    study, limits = make(CLAUSES), resource.getrlimit(resource.RLIMIT_FSIZE)
    study.validation_sheet(tmp_path / name)
    (tmp_path / name).unlink()
    with pytest.raises(OSError, match="too large"), ExitStack() as stack:  # noqa: PT012
        stack.callback(resource.setrlimit, resource.RLIMIT_FSIZE, limits)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
        study.validation_sheet(tmp_path / name)
    assert not list(tmp_path.iterdir())
