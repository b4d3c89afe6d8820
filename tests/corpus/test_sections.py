import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_power import PowerError
from spacy_power.corpus.cleaning import clean_layout
from spacy_power.corpus.document import Document
from spacy_power.corpus.sections import check_pattern, layout_of

PROSE = "Helen hired Thomas, and he thanked her for it. " * 6


def book(*parts):
    return "\n\n".join(PROSE if part is ... else part for part in parts)


def titles(text, pattern="auto", **options):
    return [heading.title for heading in layout_of(Document("a", text, {}), pattern, **options).headings]


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (["CHAPTER I.", ..., "CHAPTER II.", ...], ["CHAPTER I.", "CHAPTER II."]),
        (["Chapter One", "Helen left.", "Chapter Twenty-two", "She ran."], ["Chapter One", "Chapter Twenty-two"]),
        (["Chapter 1", "Helen Meets a Bear", ...], ["Chapter 1 Helen Meets a Bear"]),
        (["## Chapter 1: A new day", ...], ["Chapter 1: A new day"]),
        (["BOOK I", "CHAPTER I", ..., "BOOK II", "CHAPTER I", ...], ["BOOK I CHAPTER I", "BOOK II CHAPTER I"]),
        (["Letter 1", ..., "Chapter 1", ...], ["Letter 1", "Chapter 1"]),
        (["I", ..., "II", ..., "III", ...], ["I", "II", "III"]),
        (["PREFACE", ..., "Chapter 1", ..., "APPENDIX", ...], ["Chapter 1", "APPENDIX"]),
        (["PREFACE", ..., "THE FOX", ..., "THE HEN", ..., "THE OX", ...], ["THE FOX", "THE HEN", "THE OX"]),
        (["HELEN", ..., "TOM", ..., "HELEN", ..., "ANA", ..., "TOM", ...], []),
        (["MAYOR QUITS", ...], []),
        (["Chapter 11 protects the firm from its creditors.", ..., "7", ...], []),
        (["She had read it in\nChapter II.", ...], []),
    ],
)
def test_headings_are_found_unaided(parts, expected):
    assert titles(book(*parts)) == expected
    assert titles(book(*parts).replace("\n", "\r\n")) == expected


@pytest.mark.parametrize(
    "contents",
    [
        "Chapter 1\nChapter 2\nChapter 3",
        "Chapter 1. Zed Arrives\n\nChapter 2. Zed Stays\n\nChapter 3. Zed Leaves",
        "Chapter 1\n\nZed Arrives      1\n\nChapter 2\n\nZed Stays      9\n\nChapter 3\n\nZed Leaves . . . . 20",
    ],
)
@pytest.mark.parametrize("preface", [[], [...]])
def test_a_table_of_contents_is_skipped(contents, preface):
    text = book("CONTENTS", contents, *preface, "Chapter 1", ..., "Chapter 2", ..., "Chapter 3", ...)
    layout = layout_of(Document("a", text, {}), "auto")
    assert [layout.page.text[start:end] for start, end, _ in layout.headings] == ["Chapter 1", "Chapter 2", "Chapter 3"]
    cleaned = clean_layout(layout).text
    assert (cleaned.count("Chapter"), cleaned.count("Zed"), cleaned.count("Helen")) == (3, 0, text.count("Helen"))


def test_tales_that_are_to_be_split_need_no_capitals():
    text = book("The Fox and the Hen", ..., "Clever Hans", ...)
    assert (titles(text), titles(text, any_titles=True)) == ([], ["The Fox and the Hen", "Clever Hans"])


def test_a_pattern_takes_its_line_or_else_its_match():
    assert titles(book("Day 1 at sea", ..., f"Day 2 {PROSE}"), r"^Day \d+") == ["Day 1 at sea", "Day 2"]
    assert titles(book("Chapter 1", ...), None) == []


@pytest.mark.parametrize(("pattern", "message"), [("(", "Give"), (3, "Give"), ("a*", "matches an empty line")])
def test_a_bad_pattern_is_refused(pattern, message):
    with pytest.raises(PowerError, match=message):
        check_pattern(pattern)


@given(st.lists(st.sampled_from(["Chapter 1", "I", "II", "BOOK I", "A TALE", "x    3", "CONTENTS", "#", "\n", PROSE])))
def test_headings_are_in_order_and_apart(lines):
    text = "\n".join(lines)
    edges = [at for heading in layout_of(Document("a", text, {}), "auto", any_titles=True)[2] for at in heading[:2]]
    assert edges == sorted(set(edges))
    assert all(0 <= at <= len(text) for at in edges)
