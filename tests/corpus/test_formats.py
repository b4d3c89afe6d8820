import csv
import gzip
import json
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
import spacy
import xlwt
from spacy.tokens import DocBin

from spacy_power import PowerError
from spacy_power.corpus.document import Document

FIRST, SECOND = 'José said, "Go."\nThey left; she stayed.', "Police thanked the bakers."
FRAME = pd.DataFrame(
    {
        "id": ["007", "8"],
        "date": [datetime(2031, 1, 9), datetime(2031, 2, 13)],
        "pages": pd.array([12, None], dtype="Int64"),
        "text": [FIRST, SECOND],
    }
)
EXPECTED = [
    Document("007", FIRST, {"date": datetime(2031, 1, 9), "pages": 12}),
    Document("8", SECOND, {"date": datetime(2031, 2, 13), "pages": None}),
]
WRITERS = {
    "a.csv": lambda path: FRAME.to_csv(path, index=False),
    "A.CSV.gz": lambda path: FRAME.to_csv(path, index=False),
    "excel.csv": lambda path: FRAME.to_csv(path, index=False, sep=";", encoding="utf-8-sig", lineterminator="\r\n"),
    "quoted.csv": lambda path: FRAME.to_csv(path, index=False, sep="|", quoting=csv.QUOTE_ALL),
    "a.tsv": lambda path: FRAME.to_csv(path, index=False, sep="\t"),
    "a.xlsx": lambda path: FRAME.to_excel(path, index=False),
    "titled.xlsx": lambda path: FRAME.to_excel(path, index=False, startrow=3, startcol=1),
    "a.jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True, date_format="iso"),
    "a.json": lambda path: FRAME.to_json(path, orient="records", indent=2, date_format="iso"),
    "columns.json": lambda path: FRAME.to_json(path, date_format="iso"),
    "index.json": lambda path: FRAME.to_json(path, orient="index", date_format="iso", indent=1),
    "split.json": lambda path: FRAME.to_json(path, orient="split", date_format="iso"),
    "lists.json": lambda path: path.write_text(json.dumps(FRAME.astype("string").fillna("").to_dict("list"))),
    "a.ods": lambda path: FRAME.to_excel(path, index=False, engine="odf"),
    "a.xls": lambda path: write_xls(path),
    "a.csv.zip": lambda path: FRAME.to_csv(path, index=False),
    "folder": lambda path: write_parquet_folder(path),
    "a.parquet": lambda path: FRAME.set_axis([5, 3]).to_parquet(path, index=True),
}


def write_xls(path):
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Articles")
    for row, cells in enumerate([list(FRAME), *FRAME.astype(object).where(FRAME.notna(), None).to_numpy().tolist()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell, xlwt.easyxf(num_format_str="YYYY-MM-DD" if column == 1 else "General"))
    workbook.save(path)


def write_parquet_folder(path):
    path.mkdir()
    (path / "_SUCCESS").touch()
    FRAME[:1].to_parquet(path / "part.2.parquet")
    FRAME[1:].to_parquet(path / "part.10.parquet")


@pytest.mark.parametrize("name", WRITERS)
def test_every_table_format_gives_the_same_documents(read, tmp_path, name):
    WRITERS[name](tmp_path / name)
    corpus = read(tmp_path / name)
    assert corpus.documents == EXPECTED
    assert corpus.notes == []


@pytest.mark.parametrize("source", [FRAME, FRAME.to_dict("records"), FRAME.set_index("id")])
def test_tables_in_memory(read, source):
    assert read(source).documents == EXPECTED


@pytest.mark.parametrize(
    "content",
    [
        "id,text\n007,She left.\n",
        "ID , Text \r007,She left.\r",
        "id, text\n007, She left.\n",
        "Articles of 2031,\n,\nid,text\n007,She left.\n,\n\n",
        "sep=;\nid;text\n007;She left.",
        "# Exported: 2031-01-09\ntext,id,\nShe left.,007,\n",
    ],
)
def test_csv_as_people_save_it(read, write, content):
    assert read(write("a.csv", content)).documents == [Document("007", "She left.", {})]


def test_rows_above_the_header_are_reported(read, write):
    assert "header is row 2" in read(write("a.csv", "Articles\nid,text\n1,She left.\n")).notes[0]


def test_quotation_marks_are_text_in_a_plain_tsv(read, write):
    assert read(write("a.tsv", 'id\ttext\na\t"Go," she said.\n')).texts == {"a": '"Go," she said.'}


def test_a_field_may_be_a_book_and_the_csv_module_is_left_as_it_was(read, write):
    limit = csv.field_size_limit()
    assert read(write("a.csv", "text\n" + "word " * 50_000)).lengths == [250_000]
    assert csv.field_size_limit() == limit


def test_excel_takes_the_sheet_with_texts_and_restores_carriage_returns(read, tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["About this export"])
    sheet = workbook.create_sheet("Articles")
    for row in [["id", "text"], [7, "She left._x000D_\nHe stayed."], [8, "x" * 32_767]]:
        sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    corpus = read(tmp_path / "a.xlsx")
    assert corpus.texts["7"] == "She left.\r\nHe stayed."
    assert "only 'Articles'" in corpus.notes[0]
    assert "cut off '8'" in corpus.notes[1]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "no rows"),
        ("a.csv", "id,text\n", "no rows"),
        ("a.csv", '1,"The police arrested him."\n2,"She thanked them all."\n', "no header"),
        ("a.csv", "id,text\n1,She left, and he stayed.\n", "2 fields and row 2 has 3"),
        ("a.csv", 'id,text\n1,"She left.\n2,He stayed.\n', "line 2: a quotation mark"),
        ("a.csv", "text,outlet,outlet\nShe left.,a,b\n", "two columns named 'outlet'"),
        ("a.csv", "id,text\n1,She left.\n1,He stayed.\n", "Two documents have the id '1'"),
        ("a.csv", "id,text\n,She left.\n", "has no 'id'"),
        ("a.csv", "lead,rest\nShe left the town.,He stayed at home.\n", "--text-column.*'lead', 'rest'"),
        ("a.csv.gz", "id,text\n1,She left.\n", "cannot be unpacked"),
        ("a.csv.gz", gzip.compress(b"id,text\n1,She left.\n", mtime=0)[:-9], "cannot be unpacked"),
        ("a.jsonl", '{"text": "She left."}\n{text}\n', "line 2, is not JSON"),
        ("a.jsonl", '{"text": ["She", "left"]}\n', "holds a list"),
        ("a.xlsx", "id,text\n", "not an Excel workbook"),
        ("a.xlsx.gz", "id,text\n", "not an Excel workbook"),
        ("a.parquet", "id,text\n1,She left.\n", "not a Parquet file"),
        ("a.spacy", "id,text\n", "not a DocBin"),
        ("a.docx", "PK", r"not a \.docx file"),
        ("a.pdf", "%PDF", r"not a \.pdf file"),
        ("a.rtf", "She left.", r"not a \.rtf file"),
        ("a.epub", "PK", r"not a \.epub file"),
        ("a.zip", "PK", "cannot be unpacked"),
        ("a.xls", "<html></html>", "not an Excel workbook"),
        ("a.ods", "PK", "not an Excel workbook"),
        ("a.pages", "PK", r"Save it as one of: \.txt"),
        ("a.txt", "She didn’t. ".encode() + "José".encode("cp1252"), "UTF-8 in some places"),
        ("a.txt", b"\x81\x8d", "not text in UTF-8, UTF-16 or cp1252"),
        ("a.csv", "1,Police arrest migrants\n2,Judge frees them\n3,Mayor sighs\n", "no header"),
        ("a.csv", "id,text\n1,\n2,\n", "no text to analyse: nothing is written in '1', '2'"),
        ("a.txt", " \n", "no text to analyse"),
    ],
)
def test_bad_files_are_refused_with_the_cause(read, write, name, content, message):
    with pytest.raises(PowerError, match=message):
        read(write(name, content))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.jsonl", "a.html"])
def test_an_encoding_is_found_and_noted(read, write, name, encoding):
    text = "Søren didn’t thank José."
    content = {"a.csv": f"text\n{text}\n", "a.jsonl": json.dumps({"text": text}, ensure_ascii=False)}
    corpus = read(write(name, content.get(name, text).encode(encoding)))
    assert list(corpus.texts.values()) == [text]
    assert f"{name!r} was taken to be {encoding}" in corpus.notes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("padding", [2**20 - 4, 2**21])
def test_the_first_accent_may_come_late_or_between_two_blocks(read, write, encoding, padding):
    assert read(write("a.txt", f"{'x' * padding}José.".encode(encoding))).texts["a"].endswith("xJosé.")


@pytest.mark.parametrize("encoding", ["cp1250", "utf-16-le"])
def test_an_encoding_can_be_named(read, write, encoding):
    corpus = read(write("a.txt", "Łukasz left.".encode(encoding)), encoding=encoding)
    assert (corpus.texts, corpus.notes) == ({"a": "Łukasz left."}, [])


def test_a_doubtful_encoding_is_never_silent(read, write):
    with pytest.raises(PowerError, match="UTF-16 without its mark"):
        read(write("a.txt", "Ann met Bob.".encode("utf-16-le")))
    assert "garbled" in read(write("a.txt", "She didn’t."), encoding="cp1252").notes[0]


def test_an_unknown_encoding(read, write):
    with pytest.raises(PowerError, match="'ansi-ish' is not an encoding"):
        read(write("a.txt", "She left."), encoding="ansi-ish")


@pytest.mark.parametrize(
    ("header", "settings"),
    [("title,Full Text", {}), ("title,column9", {}), ("text,Other One", {"text_column": "other_one"})],
)
def test_the_text_column_is_found_by_name_or_by_length(read, write, header, settings):
    text = "The officer arrested him and he begged her for help all night."
    assert read(write("a.csv", f"{header}\nAn arrest,{text}\n"), **settings).texts == {"0": text}


def test_a_missing_column_is_answered_with_those_that_exist(read):
    with pytest.raises(PowerError, match=r"no column 'url'.*'id', 'date', 'pages', 'text'"):
        read(FRAME, id_column="url")


def test_empty_rows_are_reported_by_id(read, write):
    corpus = read(write("a.csv", "id,text\na,She left.\nb,\nc, \n"))
    assert (list(corpus.texts), corpus.empty) == (["a"], ["b", "c"])
    assert "'b', 'c'" in corpus.notes[0]


def test_missing_values_are_not_texts(read):
    corpus = read(["She left.", None, float("nan"), np.float32("nan"), pd.NA, pd.NaT])
    assert (corpus.texts, len(corpus.empty)) == ({"0": "She left."}, 5)


@pytest.mark.parametrize(
    ("source", "ids"),
    [
        (lambda texts: texts, ["0", "1"]),
        (iter, ["0", "1"]),
        (lambda texts: dict(zip(["007", 8], texts, strict=True)), ["007", "8"]),
        (lambda texts: pd.Series(texts, index=["x", "y"]), ["x", "y"]),
        (lambda texts: pd.Series(texts, index=[0, 0]), ["0", "1"]),
    ],
)
def test_texts_in_memory(read, source, ids):
    assert read(source([FIRST, SECOND])).texts == dict(zip(ids, [FIRST, SECOND], strict=True))


def test_a_text_given_as_a_path_and_a_path_given_as_a_text(read, write):
    with pytest.raises(PowerError, match=r"analyze\(\[text\]\)"):
        read("She left. " * 100)
    with pytest.raises(PowerError, match=r"pathlib\.Path"):
        read([str(write("a.txt", "She left."))])
    with pytest.raises(PowerError, match="Cannot analyse a bytes"):
        read(b"She left.")


def test_docs_keep_their_parse_id_and_metadata(read, parser, tmp_path):
    docs = [parser(SECOND), spacy.blank("en")(FIRST)]
    docs[0].user_data.update(id="007", outlet="Voice")
    docbin = DocBin(docs=docs, store_user_data=True)
    docbin.to_disk(tmp_path / "a.spacy")
    corpora = [read(source) for source in (docs, docbin, tmp_path / "a.spacy")]
    for corpus in corpora:
        parsed, plain = corpus.documents
        assert parsed[:3] == ("007", SECOND, {"outlet": "Voice"})
        [doc] = DocBin().from_bytes(parsed.parse).get_docs(parser.vocab)
        assert [token.dep_ for token in doc] == [token.dep_ for token in docs[0]]
        assert plain == Document("1", FIRST, {})
    assert len({corpus.fingerprint for corpus in corpora}) == 1


def test_rows_of_several_tables_get_distinct_ids(read, write):
    paths = [write(name, "text\nShe left.\n") for name in ("a.csv", "b.csv")]
    assert list(read(paths).texts) == ["a.csv:0", "b.csv:0"]


def test_the_size_limit_names_the_document_and_reads_no_further(read, write):
    def texts():
        yield from ["x" * 10, "x" * 11]
        pytest.fail("read on")

    with pytest.raises(PowerError, match=r"Document '1' has more than 10 characters.*--max-chars"):
        read(texts(), max_chars=10)
    with pytest.raises(PowerError, match="Document 'book' has more than 10,000,000"):
        read(write("book.txt", "x" * 10_000_001))
