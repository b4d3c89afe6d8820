import re
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_power.corpus.cleaning import clean

PARAGRAPHS = [
    "Chapter 1",
    "Helen Varga thanked the four-and-twenty officers who had found her brother, and she asked Mr. Okoro whether the "
    "council would pay them. He refused--nobody knew why--and left the hall before the well-to-do members voted.",
    '"We shall see," said Helen.',
    "She wrote to the judge that evening. The judge summoned Okoro, questioned him for an hour and fined him.",
]
TEXT = "\n\n".join(PARAGRAPHS).replace("--", " -- ")
FRAGMENTS = ["word", "Name", " ", "\n", "\r\n", "\xa0", "-", "_", "<p>", "<i>", "&amp;", "&#13;", "e\u0301", "ﬁ", "."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" She\xa0left\t the  town.\u2003", "She left the town."),
        ("She ar\xadrested\u200b him.\x00", "She arrested him."),
        ("<p>She <b>left</b>.</p><p>Tom &amp; Ann stayed.</p>", "She left.\n\nTom & Ann stayed."),
        ("She _never_ saw @a_b or **him**.", "She never saw @a_b or him."),
        ("Jose\u0301 ﬁred him.", "José fired him."),
        ("She left.\n\n[Illustration: a [small] boat]\n\nHe stayed.", "She left.\n\nHe stayed."),
        ("Pre-\nand post-war towns, if a < b.", "Pre- and post-war towns, if a < b."),
        ('"Gone!"--cried Jo. "I was—" She left.', '"Gone!" -- cried Jo. "I was —" She left.'),
        ("Mayor resigns\nThe mayor resigned after a long and bitter quarrel.", None),
    ],
)
def test_cleaning(text, expected):
    assert clean(text).text == (expected or text.replace("\n", "\n\n"))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_wrapping_and_line_ends_change_nothing(newline):
    assert clean(newline.join(PARAGRAPHS)).text == TEXT
    for width in range(30, 100):
        wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS)
        assert clean(wrapped.replace("\n", newline)).text == TEXT, width


@pytest.mark.parametrize(("gap", "credit"), [("\r\n\r\n", "Ann Lee and the\r\nProofreading Team"), ("\n", "Ann Lee")])
def test_gutenbergs_boilerplate_is_skipped(gap, credit):
    start, end = (f"*** {edge} OF THE PROJECT GUTENBERG EBOOK HELEN ***" for edge in ("START", "END"))
    text = gap.join(["You may copy it.", start, f"Produced by {credit}", *PARAGRAPHS, end, "We disclaim it."])
    cleaned = clean(text)
    assert cleaned.text == TEXT
    assert text[slice(*cleaned.locate(0, 9))] == "Chapter 1"


def test_offsets_lead_back_to_the_users_text():
    text = "<p>  Jose\u0301\r\n  de la <i>Cruz</i> left."
    cleaned = clean(text)
    assert cleaned.text == "José de la Cruz left."
    assert text[slice(*cleaned.locate(0, 15))] == "Jose\u0301\r\n  de la <i>Cruz"


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=40).map("".join))
def test_any_text_keeps_its_order_and_its_letters(text):
    cleaned = clean(text)
    starts, ends = cleaned.starts.tolist(), cleaned.ends.tolist()
    assert (starts, ends) == (sorted(starts), sorted(ends))
    for character, start, end in zip(cleaned.text, starts, ends, strict=True):
        assert 0 <= start < end <= len(text)
        if text[start:end].isascii() and text[start:end].isalpha():
            assert character == text[start:end]
    assert not re.search(r"^\s|\s$|[^\S \n]|  |\n\n\n|[^\n]\n[^\n]", cleaned.text)


@pytest.mark.parametrize("name", ["pride_and_prejudice", "northanger_abbey"])
def test_a_real_novel_is_the_same_however_it_is_laid_out(data, name):
    text = (data / "corpora" / "novels" / f"{name}.txt").read_text(encoding="utf-8-sig")[2_000:100_000]
    paragraphs = [" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text)]
    narrow = "\n\n".join(textwrap.fill(paragraph, 50, break_long_words=False) for paragraph in paragraphs)
    layouts = [text, text.replace("\n", "\r\n"), "\n".join(filter(None, paragraphs)), narrow]
    assert len({clean(layout).text for layout in layouts}) == 1
