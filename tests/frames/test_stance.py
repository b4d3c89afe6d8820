import pytest

from spacy_power.frames.clauses import find_clauses
from spacy_power.frames.tree import read_tree


def arrest(parser, text):
    (clause,) = (clause for clause in find_clauses(read_tree(parser(text))) if clause.predicate == "arrest")
    return clause


@pytest.mark.parametrize(
    "text",
    [
        "Helen did not arrest him.",
        "Helen never arrested him.",
        "Nobody arrested him.",
        "No officer arrested him.",
        "None of the officers arrested him.",
        "Helen arrested nobody.",
        "He was arrested by no one.",
        "Helen failed to arrest him.",
        "Helen refused to arrest him.",
        "Helen was unable to arrest him.",
        "Helen did not manage to arrest him.",
        "Helen left without arresting him.",
        "They prevented Helen from arresting him.",
        "Helen denied arresting him.",
        "Helen did not question or arrest him.",
        "Helen no longer arrests thieves.",
    ],
)
def test_negated(parser, text):
    assert arrest(parser, text).negated


@pytest.mark.parametrize(
    "text",
    [
        "Helen arrested him.",
        "Helen not only arrested him but also beat him.",
        "Helen did not hesitate to arrest him.",
        "Helen never failed to arrest him.",
        "Helen did not wait, but arrested him.",
        "He did not know that Helen arrested her.",
    ],
)
def test_not_negated(parser, text):
    assert not arrest(parser, text).negated


@pytest.mark.parametrize(
    ("text", "modality"),
    [
        ("Helen arrested him.", "actual"),
        ("Helen managed to arrest him.", "actual"),
        ("They forced Helen to arrest him.", "actual"),
        ("Did you see the woman who arrested him?", "actual"),
        ("Helen may arrest him.", "hypothetical"),
        ("Helen will find and arrest him.", "hypothetical"),
        ("Helen is going to arrest him.", "hypothetical"),
        ("If Helen arrests him, we win.", "hypothetical"),
        ("Helen wants to arrest him.", "hypothetical"),
        ("Helen plans to arrest him.", "hypothetical"),
        ("I wish that Helen had arrested him.", "hypothetical"),
        ("Please arrest him.", "hypothetical"),
        ("Did Helen arrest him?", "question"),
        ('"Who arrested him?" she asked.', "question"),
    ],
)
def test_modality(parser, text, modality):
    assert arrest(parser, text).modality == modality


@pytest.mark.parametrize(
    ("text", "quotes"),
    [
        ('"Go," she said. "Now."', ['"Go,"', '"Now."']),
        ("“Go,” she said, “and say ‘no’ to him.”", ["“Go,”", "“and say ‘no’ to him.”"]),
        ("'I don't know,' she said.", ["'I don't know,'"]),
        ("The boys' dog didn't bite 'em in the '90s.", []),
        ('"One.\n\n"Two," he said.', ['"One.', '"Two,"']),
        ('"One line\nwraps here. It\ngoes on.\nAnd on," he said.', ['"One line\nwraps here. It\ngoes on.\nAnd on,"']),
        ('A 12" record. She left.\n\nHe stayed.', []),
        ("He said ``no'' to her.", ["``no''"]),
    ],
)
def test_quotations(parser, text, quotes):
    tree = read_tree(parser(text))
    assert [text[tree.words[quote.first].start : tree.words[quote.last].end] for quote in tree.quotes] == quotes
