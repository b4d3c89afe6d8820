"""Files as researchers get them. Each stands for a kind."""

import json
import zipfile
from datetime import datetime

import openpyxl
import pandas as pd
import pytest

from spacy_power import PowerError
from spacy_power.analysis.groups.reading import read_groups_file
from spacy_power.connotation.lexica import load_lexicon
from spacy_power.files.plain_data import read_data
from spacy_power.files.user_sheets import read_sheet

FIRST, SECOND = "Police arrested José. The officer didn’t thank him.", "Maria praised the judge, and she smiled."
TEXTS = {"1": FIRST, "2": SECOND}
ROWS = [["id", "text"], [1, FIRST], [2, SECOND]]
RECORDS = [{"id": doc_id, "text": text} for doc_id, text in TEXTS.items()]


@pytest.fixture
def workbook(tmp_path):
    def workbook(hidden=(), merged=(), **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            sheet.sheet_state = "hidden" if name in hidden else "visible"
            for row in rows:
                sheet.append(row)
            for cells in merged:
                sheet.merge_cells(cells)
        book.active = len(sheets) - 1
        book.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    return workbook


def column(corpus, name):
    return [document.metadata.get(name) for document in corpus.documents]


def test_each_file_of_a_folder_has_its_own_encoding(read, write):
    write("mixed/1.txt", FIRST)
    corpus = read(write("mixed/2.txt", FIRST.encode("cp1252")).parent)
    assert corpus.texts == {"1": FIRST, "2": FIRST}
    assert "'2.txt' was taken to be cp1252" in corpus.notes[0]


def test_words_lock_file_is_passed_over(read, write):
    write("texts/~$1.txt", b"\x05Maria\x05\0M\0a\0r\0i\0a\0")
    corpus = read(write("texts/1.txt", FIRST).parent)
    assert (corpus.texts, corpus.notes) == ({"1": FIRST}, [])


@pytest.mark.parametrize(
    ("name", "content"), [("g.csv", "group,words\nexiles,émigré\n"), ("g.yml", "exiles: {words: [émigré]}")]
)
def test_groups_in_cp1252(write, name, content):
    with pytest.warns(UserWarning, match=r"cp1252.*save it as UTF-8\.$"):
        assert read_groups_file(write(name, content.encode("cp1252"))) == {"exiles": {"words": ["émigré"]}}


def test_a_sheet_in_cp1252(write):
    with pytest.warns(UserWarning, match=r"cp1252.*save it as UTF-8\.$"):
        [row] = read_sheet(write("s.csv", "Sentence;Stratum\n\n“Stop,” she said.;all\n".encode("cp1252")), "stratum")
    assert (row, row.line) == ({"sentence": "“Stop,” she said.", "stratum": "all"}, 3)


def test_a_lexicon_in_excel(workbook):
    assert load_lexicon(workbook(S=[["verb", "power"], ["arrest", "agent"], ["beg", -1]])).entries == {
        "arrest": {"power": (1, -1)},
        "beg": {"power": (-1, 1)},
    }


def test_a_remark_beside_the_table(read, workbook):
    corpus = read(workbook(S=[*ROWS[:2], [*ROWS[2], None, "check this"]]))
    assert (corpus.texts, column(corpus, "column_4")) == (TEXTS, [None, "check this"])


def test_merged_cells_count_for_each_of_their_rows(read, workbook):
    rows = [["Articles"], ["id", "outlet", "text"], [1, "Voice", FIRST], [2, None, SECOND], [3, None, FIRST], [4]]
    corpus = read(workbook(S=rows, merged=["A1:C1", "B3:B4", "C5:C6"]))
    assert (column(corpus, "outlet"), corpus.empty) == (["Voice", "Voice", None], ["4"])


@pytest.mark.parametrize(
    ("other", "hidden"),
    [
        ([["id", "text"], [1, "Old draft text here."]], ["Other"]),
        ([["column", "meaning", "type"], ["id", "the id", "int"], ["text", "the article", "str"]], []),
    ],
)
@pytest.mark.parametrize("settings", [{}, {"text_column": "text"}])
def test_a_hidden_sheet_or_a_codebook_is_not_the_data(read, workbook, other, hidden, settings):
    corpus = read(workbook(Other=other, Data=ROWS, hidden=hidden), **settings)
    assert corpus.texts == TEXTS
    assert "only 'Data' was read, not 'Other'" in corpus.notes[0]


def test_a_sheet_can_be_chosen(read, workbook):
    path = workbook(Old=ROWS[:2], New=ROWS)
    assert read(path, sheet="New").texts == TEXTS
    with pytest.raises(PowerError, match=r"no sheet 'Data'.*Old, New"):
        read(path, sheet="Data")


def test_old_dates_in_a_workbook(read, workbook):
    assert column(read(workbook(S=[["text", "date"], [FIRST, datetime(1850, 1, 9)]])), "date") == [datetime(1850, 1, 9)]


def test_a_workbook_that_is_cut_off(read, workbook, tmp_path):
    with zipfile.ZipFile(workbook(S=ROWS)) as whole, zipfile.ZipFile(tmp_path / "cut.xlsx", "w") as cut:
        for name in whole.namelist():
            cut.writestr(name, whole.read(name)[: -150 if "sheet1" in name else None])
    with pytest.raises(PowerError, match=r"cut\.xlsx is damaged"):
        read(tmp_path / "cut.xlsx")


def test_excels_unicode_text_is_a_table_once_its_column_is_named(read, write):
    path = write("table.txt", f"id\ttext\r\n1\t{FIRST}\r\n2\t{SECOND}\r\n".encode("utf-16"))
    assert read(path, text_column="text").texts == TEXTS
    assert "give its --text-column" in " ".join(read(path).notes)
    assert "read as one text" in read(write("prose.txt", FIRST), text_column="text").notes[0]


def test_quotation_marks_in_a_tsv_swallow_no_rows(read, write):
    texts = {"1": '"We will fight them.', "2": FIRST, "3": 'They told us to go home."', "4": SECOND}
    assert read(write("a.tsv", "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in texts.items()))).texts == texts
    assert read(write("b.tsv", 'id\ttext\n1\t"One.\n\tTwo."\n')).texts == {"1": "One.\n\tTwo."}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "value",
    [
        {"query": "police and migrants in the news", "articles": RECORDS},
        {"status": "ok", "response": {"meta": {"hits": 2}, "facets": [{"name": "a"}], "docs": RECORDS}},
        {"results": [{"id": doc_id, "type": "news", "fields": {"bodyText": text}} for doc_id, text in TEXTS.items()]},
        {"hits": {"hits": [{"id": doc_id, "_source": {"content": text}} for doc_id, text in TEXTS.items()]}},
        {"n": 2, "items": [{"id": doc_id, "review": text} for doc_id, text in TEXTS.items()]},
        json.loads(pd.DataFrame(RECORDS).to_json(orient="table", index=False)),
        {"text": TEXTS},
        TEXTS,
    ],
)
def test_json_as_services_and_pandas_write_it(read, write, value, indent):
    assert read(write("a.json", json.dumps(value, indent=indent))).texts == TEXTS


def test_json_lines_of_pages_and_of_records_with_lists(read, write):
    pages = "\n".join(json.dumps({"data": [record], "meta": {"next": "x"}}) for record in RECORDS)
    assert read(write("a.jsonl", pages)).texts == TEXTS
    records = "\n".join(json.dumps({**record, "replies": [{"text": FIRST * 3}]}) for record in RECORDS)
    assert read(write("b.jsonl", records)).texts == TEXTS


@pytest.mark.parametrize("index", [pd.Index(["1", "2"]), pd.Index(["1", "2"], name="url"), pd.RangeIndex(1, 3)])
def test_a_parquet_index_gives_the_ids(read, tmp_path, index):
    pd.DataFrame({"text": [FIRST, SECOND]}, index).to_parquet(tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet").texts == TEXTS


@pytest.mark.parametrize("first", [FIRST, "never happened to me"])
@pytest.mark.parametrize("header", ["Timestamp,Age", "Sent,Years"])
def test_a_surveys_question_is_a_header(read, write, header, first):
    rows = f'2024/01/01 10:00,33,{first}\n2024/01/02 10:00,41,"{SECOND}"\n'
    corpus = read(write("forms.csv", f"{header},Describe a time when the police stopped you.\n{rows}"))
    assert list(corpus.texts.values()) == [first, SECOND]


def test_a_first_row_that_may_be_a_text_is_named(read, write):
    notes = read(write("a.csv", "Police arrest migrants\nJudge frees migrants\n")).notes
    assert "'Police arrest migrants'. If that is itself a text" in notes[0]


@pytest.mark.parametrize(
    ("cells", "settings", "note"),
    [
        (["1/9/31", "2/13/31"], {}, "1969 to 2068"),
        (["9-Jan-31", "13-Feb-31"], {}, "1969 to 2068"),
        (["01.09.2031", "02.13.2031"], {"dates": "month-first"}, ""),
        (["09.01.2031", "13.02.2031"], {"dates": "month-first"}, ""),
    ],
)
def test_dates_as_spreadsheets_write_them(read, write, cells, settings, note):
    corpus = read(write("a.csv", "date,text\n" + "".join(f"{cell},{FIRST}\n" for cell in cells)), **settings)
    assert column(corpus, "date") == [datetime(2031, 1, 9), datetime(2031, 2, 13)]
    assert note in " ".join(corpus.notes)


def test_chapters_are_not_decimals(read, write):
    corpus = read(write("a.csv", f"chapter,text\n1.1,{FIRST}\n1.10,{FIRST}\n1.2,{FIRST}\n"))
    assert column(corpus, "chapter") == ["1.1", "1.10", "1.2"]


def test_rows_of_metadata_without_a_file(read, write):
    corpus = read(write("a.txt", FIRST), metadata=write("m.csv", "file,party\na.txt,U\n,Y\n,Z\n"))
    assert column(corpus, "party") == ["U"]
    assert "without a 'file' were not read (2)" in corpus.notes[0]


def test_a_list_without_dashes(write):
    with pytest.raises(PowerError, match=r"line 2.*'migrant refugee'.*dash"):
        read_data(write("g.yml", "migrants:\n  migrant\n  refugee\n"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.yml", "no: &a [007, true, 😀]\nb: *a\nc:"),
        ("a.json", '{\n\t"no": ["007", true, "\\ud83d\\ude00"], "b": ["007", "true", "😀"], "c": null}'),
    ],
)
def test_every_value_of_yaml_and_json_is_text(write, name, content):
    assert read_data(write(name, content)) == {"no": ["007", "true", "😀"], "b": ["007", "true", "😀"], "c": ""}


@pytest.mark.parametrize("name", ["a.yml", "a.json"])
def test_a_repeated_key(write, name):
    with pytest.raises(PowerError, match="'a' is given twice"):
        read_data(write(name, '{"a": 1, "a": 2}'))
