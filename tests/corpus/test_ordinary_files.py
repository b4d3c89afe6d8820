"""Small made-up files in the layouts of real programs, and what each must give."""

import gzip
from pathlib import Path

import pytest

import spacy_power
from spacy_power import PowerError
from spacy_power.corpus.cleaning import clean
from spacy_power.files.text import zstd

FILES = Path(__file__).with_name("ordinary_files")
INTERVIEWS = "otter.txt teams.docx zoom_captions.txt whisper.txt whatsapp_android.txt whatsapp_ios.txt initials.txt"
TEXTS = {
    **dict.fromkeys(["deleted.rtf", "hidden.html"], "Helen hired Thomas."),
    "no_body.html": "News Helen hired Thomas.",
    "charset.html": "Dvořák hired Łukasz.",
    "utf16.epub": "Zoë hired Thomas. He thanked her.",
    "link.rtf": "The council hired Nadia Prewitt today.",
    "note_marks.html": "The council hired Nadia Prewitt. She left.",
    "note_marks.epub": "Helen hired Thomas. He thanked her.",
    "two_books.txt": "Helen hired Thomas. Laura dismissed Peter.",
    "film.srt": "The police arrested the migrants on Monday. Then the judge freed them.",
    "markdown_links.md": "The police arrested the migrants. Helen thanked Thomas. The mayor fired the clerk.",
}


def words_of(corpus):
    return " ".join(clean(corpus.documents[0].text).text.split())


@pytest.mark.parametrize("name", TEXTS)
def test_a_file_gives_what_a_reader_sees(read, name):
    assert words_of(read(FILES / name)) == TEXTS[name]


@pytest.mark.parametrize("name", ["wrapped_hyphen.txt", "twocol.pdf", "twocol_rows.pdf", "twoline_heads.pdf"])
def test_broken_words_are_joined_and_columns_and_heads_stay_out(read, name):
    text = words_of(read(FILES / name))
    assert "entered the camp and arrested the migrants" in text
    assert "asylum-seekers" in text or name == "wrapped_hyphen.txt"  # It has no such word.
    assert text.count("Review of Policing") <= 1


def test_every_layout_of_an_interview_has_the_same_two_people():
    names = ["plain_labels.txt", *INTERVIEWS.split(), "numbered_participant.txt", "table_transcript.docx"]
    events = spacy_power.analyze([FILES / name for name in names]).events.query("mention == 'I'")
    voices = {tuple(own["entity"].factorize()[0]) for _, own in events.groupby("doc_id")}
    assert events["doc_id"].nunique() == len(names)
    assert [set(each) for each in voices] == [{0, 1}]
    assert events["speaker"].eq(events["entity"]).all()


def test_a_screenplays_action_has_no_speaker():
    events = spacy_power.analyze(FILES / "screenplay.txt").events
    assert events.query("mention == 'I'")["speaker"].nunique() == 2
    assert events.query("predicate == 'dismiss'")["speaker"].isna().all()
    text = "".join(f"INT. {room} - DAY\n\n{(FILES / 'screenplay.txt').read_text()}\n\n" for room in ("WARD", "HALL"))
    assert spacy_power.analyze([text]).events["section_title"].unique().tolist() == [
        "INT. WARD - DAY",
        "INT. HALL - DAY",
    ]


@pytest.mark.parametrize("name", ["nexis.docx", "factiva.rtf", "proquest.txt"])
def test_a_database_export_is_a_table_of_articles(read, name):
    first, *others = read(FILES / name).documents
    assert [str(value) for value in first.metadata.values()] == [
        *("Police clear harbour camp", "2031-01-09 00:00:00", "Harbour Courier", "Ann Reed")
    ]
    assert len(others) == 2
    assert not any("opyright" in each.text or each.text.count("Police arrested") > 1 for each in (first, *others))


def test_a_forums_dump_is_read_however_it_is_packed(read, write):
    packed = write("dump.zst", zstd.compress(gzip.decompress((FILES / "forum_dump.gz").read_bytes())))
    corpora = [read(path) for path in (FILES / "forum.jsonl", FILES / "forum_dump", FILES / "forum_dump.gz", packed)]
    assert all(corpus.texts == corpora[0].texts and corpus.empty == ["k1", "k3"] for corpus in corpora)
    with pytest.warns(UserWarning, match="no text"):
        reply = spacy_power.analyze(packed).events.query("doc_id == 'k2' and mention == 'I'")
    assert reply["entity"].nunique() == 2


def test_folders_and_zip_files_give_their_documents(read):
    assert list(read(FILES / "folder_readme").texts) == ["interview1", "interview2"]
    assert list(read(FILES / "utf8_names.zip").texts) == ["müller"]
    assert list(read(FILES / "backslashes.zip").texts) == ["courier/a", "voice/b"]
    assert read(FILES / "post.md").documents[0].metadata == {"title": "Police raid camp", "author": "Ann Reed"}


def test_what_cannot_be_read_is_named(read):
    for name, message in [("german.txt", "not being English: 'german'"), ("scan_stamped.pdf", "is scanned")]:
        with pytest.raises(PowerError, match=message):
            read(FILES / name)
    assert "several articles" in read(FILES / "headlines.txt").notes[0]
