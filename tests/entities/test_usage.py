import pytest

from spacy_power.entities.mentions.finding import find_mentions
from spacy_power.entities.mentions.usage import descriptor, usage
from spacy_power.frames.tree import read_tree


def find(parser, text, head):
    document = find_mentions(read_tree(parser(text)), [])
    return document, next(mention for mention in document.mentions if mention.head.text == head)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The officer arrested Tom.", "reference"),
        ("John Smith, an officer, arrested Tom.", "apposition"),
        ("An officer, John Smith, arrested Tom.", "apposition"),
        ("She met an officer named Smith.", "apposition"),
        ("He was an officer for years.", "predicate"),
        ("He was a poet and an officer.", "predicate"),
        ("If he were an officer, he would know.", "nonfactual"),
        ("He was not an officer.", "nonfactual"),
        ("He wanted to be an officer.", "nonfactual"),
        ("Is he an officer?", "nonfactual"),
        ("They called him an officer.", "nonfactual"),
        ("I was my own officer.", "nonfactual"),
        ('"I saw nothing, officer," she said.', "address"),
    ],
)
def test_usage(parser, text, expected):
    assert usage(*find(parser, text, "officer")) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They thanked police officer John Smith.", "police officer"),
        ("Former striker John Smith retired.", "Former striker"),
        ("Republican Senator John Smith spoke.", "Republican Senator"),
        ("Senator John Smith spoke.", None),
        ("On Monday John Smith spoke.", None),
        ("She gave the officer John Smith's book.", None),
        ("Arsenal's John Smith scored.", None),
    ],
)
def test_descriptor(parser, text, expected):
    assert descriptor(*find(parser, text, "Smith")) == expected
