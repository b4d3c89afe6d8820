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
    write("texts/c.pdf", "%PDF")
    (folder / "loop").symlink_to(folder)
    corpus = read(folder)
    assert len(corpus.texts) == 3
    assert "not 'c.pdf', 'loop'" in corpus.notes[0]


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


def test_a_folder_without_texts_points_to_its_tables(read, write):
    with pytest.raises(PowerError, match=r"no text files.*'a\.csv'"):
        read(write("tables/a.csv", "text\nShe left.").parent)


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
        ("file,party\nx,d\n", "names 'x', but the documents are '007'"),
        ("file,party\nb,d\nb.txt,r\n", "two rows whose 'file' is 'b'"),
        ("file,party\n", "no rows"),
    ],
)
def test_unusable_metadata_is_refused(read, folder, write, table, message):
    with pytest.raises(PowerError, match=message):
        read(folder, metadata=write("about.csv", table))
