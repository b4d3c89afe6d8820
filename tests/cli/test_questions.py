"""The commands that ask a study about its groups."""

import pandas as pd
import pytest

from tests.cli.test_cli import main


@pytest.fixture
def ask(news, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    news.with_groups({"officers": ["police", "pilot"], "newcomers": ["migrant"]}).save("study")

    def ask(command, *arguments):
        assert main(command, *arguments) == 0, capsys.readouterr().err
        return capsys.readouterr()

    return ask


@pytest.mark.parametrize(
    ("arguments", "call"),
    [
        (
            ["compare", "officers", "newcomers", "--control", "role", "--cluster", "date:day"],
            lambda study: study.compare(controls="role", cluster="date:day"),
        ),
        (["trend", "officers", "date:month"], lambda study: study.trend("officers", "date:month")),
        (["decompose", "officers", "newcomers"], lambda study: study.decompose("officers", "newcomers")),
        (["members"], lambda study: study.members()),
    ],
)
def test_commands_give_the_librarys_numbers_and_print_its_warnings(ask, news, arguments, call):
    printed = ask(arguments[0], "study", *arguments[1:], "--csv", "table.csv")
    assert "'pilot' matched nothing" in printed.err
    expected = call(news).select_dtypes("float")
    pd.testing.assert_frame_equal(pd.read_csv("table.csv")[list(expected)], expected, check_dtype=False)


def test_the_entity_table_is_written(ask):
    assert "Wrote 60 rows" in ask("entity-table", "study", "entities.csv").err
    assert {"pronouns", "power", "outlet", "group"} < set(pd.read_csv("entities.csv"))


def test_a_blind_sheet_goes_from_sample_to_a_corrected_comparison(ask):
    ask("sample", "study", "sheet.csv", "--blind", "--width", "1.4")
    sheet = pd.read_csv("sheet.csv")
    who = sheet["sentence"].str.extract(r"\[(.*)\]")[0]
    entity = who.map({"police": "officers", "the mayor": "none"}).fillna("newcomers")
    sheet.assign(entity=entity, role="agent", rating="high").to_csv("sheet.csv", index=False)
    assert "members found" in ask("validate", "sheet.csv").out
    assert "Corrected by" in ask("compare", "study", "officers", "newcomers", "--checked", "sheet.csv").err
    assert "prediction-powered" in ask("methods", "study", "--checked", "sheet.csv").out
