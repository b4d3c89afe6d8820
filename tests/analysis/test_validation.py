import openpyxl
import pandas as pd
import pytest
from scipy.stats import binomtest

from spacy_power import PowerError

MARKS = ["entity_correct", "role_correct", "direction_correct"]


def test_a_sheet_is_seeded_stratified_and_never_overwritten(news, tmp_path):
    sheet = news.validation_sheet(tmp_path / "a.csv", 40)
    assert sheet.equals(news.validation_sheet(tmp_path / "b.csv", 40))
    assert not sheet.equals(news.validation_sheet(tmp_path / "c.csv", 40, seed=1))
    assert sheet["stratum"].value_counts().tolist() == [20, 20]
    assert not sheet.duplicated(["doc_id", "frame_id", "role"]).any()
    assert "[they] *fear* the mayor." in set(sheet["sentence"])
    with pytest.raises(PowerError, match="may hold someone's marks"):
        news.validation_sheet(tmp_path / "a.csv")


def test_marks_are_read_back_and_weighted(news, tmp_path):
    sheet = news.validation_sheet(path := tmp_path / "sheet.csv", 40)
    with pytest.raises(PowerError, match="Nothing is marked"):
        news.validate(path)
    sheet[MARKS[0]] = sheet["stratum"].map({"officers": " Yes", "newcomers": "n"})
    sheet[MARKS[1]] = ["y"] * 30 + [""] * 10
    sheet.rename(columns=str.title).to_csv(path, sep=";", index=False, encoding="utf-8-sig")
    table = news.validate(path).set_index(["stratum", "check"])
    events = news.scores()["n_power"]
    assert table["accuracy"]["all", "entity"] == pytest.approx(events[0] / events.sum())
    assert table["low"]["officers", "entity"] == pytest.approx(binomtest(20, 20).proportion_ci(method="wilson").low)
    assert table["n_unmarked"]["all", "role"] == 10
    sheet.assign(role_correct="maybe").to_csv(path, index=False)
    with pytest.raises(PowerError, match="'maybe' under role_correct"):
        news.validate(path)


def test_a_partly_marked_sheet_gives_no_tilted_figure(news, tmp_path):
    sheet = news.validation_sheet(path := tmp_path / "sheet.csv", 40).assign(stratum_events="1,234")
    sheet.assign(entity_correct=["yes", "no"] * 20, role_correct="yes").to_csv(path, index=False)
    table = news.validate(path).set_index(["stratum", "check"]).loc["all"]
    assert table["accuracy"].notna().tolist() == [True, True, False, False]
    assert "begun and not finished" in table["note"]["all three"]
    sheet.assign(entity_correct=sheet["stratum"].map({"officers": "yes"})).to_csv(path, index=False)
    assert "nothing is marked under 'newcomers'" in news.validate(path)["note"][0]


def test_a_workbook_keeps_text_as_text(make, tmp_path):
    study = make({"007": [("=SUM(A1)", "help", "Bob")]})
    study.validation_sheet(path := tmp_path / "sheet.xlsx")
    workbook = openpyxl.load_workbook(path)
    assert not [cell for row in workbook.active for cell in row if cell.data_type == "f"]
    for row in (2, 3):
        workbook.active.cell(row, list(pd.read_excel(path, engine="openpyxl")).index(MARKS[0]) + 1, "yes")
    workbook.save(path)
    assert study.validate(path).iloc[0][["accuracy", "n_marked"]].tolist() == [1, 2]
