import pytest

from spacy_power.frames.clauses import find_clauses
from spacy_power.frames.tree import read_tree

WANDERING = "I walked through the wood and slept beside the river. " * 15


def texts(tree, spans):
    return [tree.text[tree.words[span.first].start : tree.words[span.last].end] for span in spans]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"Go," she said, "now."', ['"Go,"', '"now."']),
        ("‘It isn’t the boys’ room,’ she said.", ["‘It isn’t the boys’ room,’"]),
        ("'I'm goin' home to 'ave tea,' he said. 'Come.'", ["'I'm goin' home to 'ave tea,'", "'Come.'"]),
        ("She took the girls' coats and gave 'em back in '92.", []),
        ("“He said ‘no’ to me,” she said.", ["“He said ‘no’ to me,”"]),
        ('"He said "no" to me," she said.', ['"He said "no" to me,"']),
        ('"I don t think " She paused. " that it s true."', ['"I don t think "', '" that it s true."']),
        ('The board is 12" wide. "Cut it," he said.', ['"Cut it,"']),
        ('"I left.\n\n"I came back."', ['"I left.', '"I came back."']),
        ("'I left.\n\n'I came back.'", ["'I left.", "'I came back.'"]),
        ('He sang: "I left.\n\nI came back."\n\nHe bowed.', ['"I left.', 'I came back."']),
    ],
)
def test_quotations(parser, text, expected):
    tree = read_tree(parser(text))
    assert texts(tree, tree.quotes) == expected


def test_a_long_speech_is_a_tale_whose_own_quotations_count(parser):
    tree = read_tree(parser(f"“{WANDERING}\n\n" * 4 + "“‘Who is there?’ he asked.”\n\n“Go on,” I said."))
    assert len(tree.tales) == 1
    assert texts(tree, tree.quotes) == ["‘Who is there?’", "“Go on,”"]
    assert [tree.words[quote.first].tale for quote in tree.quotes] == [0, -1]


def test_a_label_takes_part_in_no_clause(parser):
    tree = read_tree(parser("ANA: Hire my nurse.\nBEN: Thank you.\nANA: Hired her yet?\nBEN: Called her."))
    taking_part = {word.text for clause in find_clauses(tree) for word in (*clause.agents, *clause.themes)}
    assert "nurse" in taking_part
    assert not taking_part & {"ANA", "BEN"}
