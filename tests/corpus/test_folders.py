import shutil

import pandas as pd
import pytest

from spacy_power import PowerError


@pytest.fixture
def folder(write):
    write("texts/b.TXT", "\ufeffShe left.\r\n")
    write("texts/1999/a.md", "He stayed.")
    write("texts/.hidden.txt", "No.")
    return write("texts/007.txt", "They ran.").parent


def test_files_are_read_in_order_with_their_own_line_ends(read, folder):
    corpus = read(folder)
    assert list(corpus.texts.items()) == [("007", "They ran."), ("1999/a", "He stayed."), ("b", "She left.\r\n")]
    assert [document.metadata.get("folder") for document in corpus.documents] == [None, 1999, None]
    assert corpus.notes == []


def test_what_is_not_read_is_reported(read, folder, write):
    write("texts/c.png", "")
    (folder / "loop").symlink_to(folder)
    corpus = read(folder)
    assert len(corpus.texts) == 3
    assert "not 'c.png', 'loop'" in corpus.notes[0]


def test_results_beside_the_texts_are_no_input(read, folder, write):
    before = read(folder)
    write("texts/results/manifest.json", '{\n  "format": "spacy_power.study"}')
    for name in ("results/methods.md", "again/methods.md", "again/events.csv", "again/report.html"):
        write(f"texts/{name}", "We measured power.")
    after = read(folder)
    assert (after.fingerprint, after.notes) == (before.fingerprint, [])


def test_another_programs_manifest_hides_nothing(read, folder, write):
    write("texts/1999/manifest.json", "{}")
    assert "1999/a" in read(folder).texts


def test_a_folder_with_nothing_to_read_says_what_it_has(read, write):
    with pytest.raises(PowerError, match=r"no text files.*'a\.doc'"):
        read(write("old/a.doc", "She left.").parent)


def test_every_kind_of_document_is_read_once_and_tables_can_be_asked_for(read, folder, write):
    write("texts/b.html", "<p>We won.")
    write("texts/007.html", "<p>They ran.")
    write("texts/c.rtf", r"{\rtf1 We lost.}")
    write("texts/d.csv", "text\nI came.\n")
    assert list(read(folder).texts) == ["007", "1999/a", "b.TXT", "b.html", "c"]
    assert "--formats csv" in read(folder).notes[0]
    assert "007.html" in read(folder).notes[1]
    assert read(folder, formats="all").texts == read(folder, formats=[".CSV", "html", "rtf"]).texts
    assert "d.csv:0" in read(folder, formats="csv").texts
    with pytest.raises(PowerError, match="no format 'word'"):
        read(folder, formats="word")


def test_a_folder_without_text_files_reads_its_documents_before_its_tables(read, write):
    write("pages/about.csv", "file,party\na.html,d\n")
    folder = write("pages/a.html", "<p>We won.").parent
    assert read(folder).texts == {"a": "We won."}
    assert read(folder, metadata=folder / "about.csv").documents[0].metadata == {"party": "d"}


def test_a_folder_of_tables_or_of_json_articles(read, write):
    for name in "ab":
        tables = write(f"tables/{name}.csv", "text\nShe left.\n").parent
        articles = write(f"articles/{name}.json", '{\n"title": "Gone",\n"body": "She left."\n}').parent
    assert list(read(tables).texts) == ["a.csv:0", "b.csv:0"]
    assert read(articles).texts == {"a": "She left.", "b": "She left."}
    assert read(articles).notes == ["The text of 'a.json', 'b.json' was taken from the column 'body'."]


def test_partitions_of_a_parquet_folder_are_columns(read, tmp_path):
    frame = pd.DataFrame({"text": ["She left.", "He stayed."], "paper": ["A/B", "The Voice"]})
    frame.to_parquet(tmp_path / "news", partition_cols=["paper"])
    assert [document.metadata["paper"] for document in read(tmp_path / "news").documents] == ["A/B", "The Voice"]


@pytest.mark.parametrize("inside", [".", "texts"])
def test_a_zip_file_is_read_as_its_folder(read, folder, write, tmp_path, inside):
    write("texts/__MACOSX/b.txt", b"\0\5")
    root = folder if inside == "." else folder.parent
    packed = shutil.make_archive(tmp_path / "packed", "zip", root, inside)
    assert read(packed).documents == read(folder).documents


@pytest.mark.parametrize(
    ("table", "settings"),
    [
        ("party,Source\nd,007.txt\nr,1999/a.md\nd,b\n", {}),
        ("name,party,file\nAnn,d,007\nBo,r,a\nCy,d,b\n", {}),
        ("file,party,new\nb,d,007\n007,r,a\na,d,b\n", {"id_column": "New"}),
    ],
)
def test_the_column_that_names_the_files_is_found_or_chosen(read, folder, write, table, settings):
    corpus = read(folder, metadata=write("about.csv", table), **settings)
    assert [document.metadata["party"] for document in corpus.documents] == ["d", "r", "d"]


@pytest.mark.parametrize("table", ["file,party\n007.txt,d\n1999\\a.md,r\nb,d\n", "party;Name\nd;007\nr;a\nd;b.TXT\n"])
def test_a_metadata_table_is_matched_by_file_name(read, folder, write, table):
    corpus = read(folder, metadata=write("texts/about.csv", table))
    assert [document.metadata["party"] for document in corpus.documents] == ["d", "r", "d"]
    assert corpus.notes == []


def test_metadata_that_matches_in_part_is_reported(read, folder):
    notes = read(folder, metadata=pd.DataFrame({"id": ["007", "b", "c"], "party": list("drd")})).notes
    assert "no row for '1999/a'" in notes[0]
    assert "'c' match no document" in notes[1]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (
            "file,party\nx,d\n",
            "No column of the metadata table names any document: 'file' names 'x', but the documents are '007'",
        ),
        ("file,party\nb,d\nb.txt,r\n", "two rows whose 'file' is 'b'"),
        ("file,party\n", "no rows"),
    ],
)
def test_unusable_metadata_is_refused(read, folder, write, table, message):
    with pytest.raises(PowerError, match=message):
        read(folder, metadata=write("about.csv", table))


def test_the_index_of_a_dataframe_may_name_the_files(read, folder):
    corpus = read(folder, metadata=pd.DataFrame({"party": list("drd")}, index=["007.txt", "1999/a.md", "b"]))
    assert [document.metadata["party"] for document in corpus.documents] == ["d", "r", "d"]


def test_a_title_that_opens_like_a_licence_is_a_document(read, folder, write):
    write("texts/LICENSE.txt", "Copy it freely.")
    write("texts/Licence_to_Kill.txt", "Bond resigns.")
    assert {"Licence_to_Kill", "LICENSE"} & set(read(folder).texts) == {"Licence_to_Kill"}
