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


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ANA: I hired you.\nBEN: I obey you.", ["ANA", "BEN"]),
        ("ANA: I hired you. BEN: I obey you. ANA: Good.", ["ANA", "BEN", "ANA"]),
        ("[00:01] Ana: Did you go?\n[00:04] Dr. Ng (smiling): I went.\n[00:09] Ana: Why?", ["Ana", "Ng", "Ana"]),
        ("ANA.\nI hired you.\n\nBEN.\nI obey.\n\nANA.\nDo you?\n\nBEN.\nI do.", ["ANA", "BEN", "ANA", "BEN"]),
        ("Q. Did you go?\n\nA. I went.\n\nQ. Did you stay?\n\nA. I left.", ["Q.", "A."] * 2),
        ("((Wikinews)) Did you go?\n\nAna Roth: I went.\n\n((WN)) Why?\n\nAR: I had to.", ["Wikinews", "Roth"] * 2),
        ("((Ben)) Did you go?\n\nAR I went.\n\n((Ben)) Why?\n\nAR I had to.", ["Ben", "AR"] * 2),
        ("Image: Ana Roth.\n\nImage: Ben Ng.\n\nNote: I took none of them.", []),
        ("Born: 1901.\nDied: 1980.\nSpouse: Ana Roth.", []),
        ("She wrote a list.\n\nMonday: I rested.\n\nTuesday: I worked.", []),
        ("I.\n\nI left.\n\nII.\n\nI came back.", []),
    ],
)
def test_speaker_labels(parser, text, expected):
    tree = read_tree(parser(text))
    assert [tree.words[label.name].text for label in tree.labels] == expected


def test_a_label_takes_part_in_no_clause(parser):
    tree = read_tree(parser("ANA: Hire my nurse.\nBEN: Thank you.\nANA: Hired her yet?\nBEN: Called her."))
    taking_part = {word.text for clause in find_clauses(tree) for word in (*clause.agents, *clause.themes)}
    assert "nurse" in taking_part
    assert not taking_part & {"ANA", "BEN"}
