import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_power import PowerError
from spacy_power.connotation.lexica import load_lexicon
from spacy_power.connotation.spelling import lemma, spelling_key, third_person

CLEAN = {"arrest": {"power": (1, -1), "agency": (1, None)}, "bow to": {"power": (-1, 1)}}


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "lexicon.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_lexicon(path)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "verb,power,agency\narrest,agent,pos\nbow to,theme,\n",
        "verb,agency,power\narrests,agency_pos,power_agent\nbows to,,power_theme",
        "\ufeffVerb;Power;Agency\r\nArrest ;Agent;Positive\r\n;;\r\n\r\nbow_to;THEME;NA\r\n",
        "My verbs, 2024\n\npower\tagency\tlemma\n1\t+1\tarrest\n−1\t\tbow  to\n",
        "verb;power;agency;\narrest;1,0;1,0;\nbow to;-1,0\n",
        "verb,power(a),power(t),agency\narrest,1,-1,1\nbow to,-1,1,\n",
        "verb,power（a）,power（t）,agency\narrest,1,-1,1\nbow to,-1,1,\n",
        "verb,agent_power,theme_power,agency\narrest,1,-1,\nbow to,-1,1,\narrests,1,-1,1\n",
    ],
)
def test_every_way_to_save_a_lexicon_reads_the_same(read, text):
    assert read(text).entries == CLEAN


def test_other_dimensions(read):
    lexicon = read("verb,Effect(o),effect(s),Warm feeling,control\nhug,0.5,0.25,3,theme\n")
    assert lexicon.dimensions == ("effect", "warm_feeling", "control")
    assert lexicon.entries["hug"] == {"effect": (0.25, 0.5), "warm_feeling": (3, None), "control": (-1, 1)}


def test_a_column_of_notes_is_left_out_aloud(read):
    with pytest.warns(UserWarning, match="'notes'"):
        assert read("verb,power,notes\narrest,agent,from the police file\n").dimensions == ("power",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "needs a header"),
        ("arrest,agent\n", "needs a header"),
        ("verb,power\n", "no scores"),
        ("verb,power\narrest,agent\nbeg,weak\n", "line 3 has 'weak' under 'power'"),
        ("verb,power\narrest,7\n", "from -1 to 1"),
        ("verb,effect\nhit,1\narrest,inf\n", "line 3 has 'inf'"),
        ("verb,power\narrest,agent\narrests,theme\n", "line 3 gives 'arrest' a second"),
        ("verb,power\n,agent\n", "line 2 has no verb"),
        ("verb,power\narrest,0,5\n", "2 fields and row 2 has 3"),
        ("verb,power,power(a)\narrest,1,1\n", "both score the agent"),
    ],
)
def test_a_malformed_lexicon_names_its_fault(read, content, message):
    with pytest.raises(PowerError, match=message):
        read(content)


def test_a_missing_lexicon():
    with pytest.raises(PowerError, match="no lexicon 'sapp'"):
        load_lexicon("sapp")


@pytest.mark.parametrize(
    ("base", "inflected"),
    [
        ("bow to", "bows to"),
        ("single out", "singles out"),
        ("veto", "vetoes"),
        ("deny", "denies"),
        ("obey", "obeys"),
        ("harass", "harasses"),
        ("found", "founds"),
        ("fulfil", "fulfils"),
        ("focus on", "focuses on"),
        ("defund", "defunds"),
    ],
)
def test_inflection_both_ways(base, inflected):
    assert third_person(base) == inflected
    assert lemma(inflected) == lemma(base) == base


@given(st.text("aeiouyszr l", max_size=10))
def test_a_spelling_key_is_its_own_key(word):
    assert spelling_key(spelling_key(word)) == spelling_key(word)


def test_the_two_forms_of_sap_agree(data):
    original, lemmas = load_lexicon("sap", data).entries, load_lexicon(data / "sap/agency_power_lemmas.csv").entries
    assert len(original) == 2149
    assert original["go"] == {"power": (0, 0), "agency": (0, None)}
    assert {spelling_key(verb) for verb in original} - {spelling_key(verb) for verb in lemmas} == {"have"}
    assert all(original[verb] == entry for verb, entry in lemmas.items() if verb != "appall")


def test_the_two_headers_of_rashkin_agree(data):
    lexicon = load_lexicon("rashkin", data)
    assert len(lexicon.dimensions) == 7
    assert lexicon.entries["take"]["writer_perspective"] == (0.6, 0.5)
    assert lexicon.entries == load_lexicon(data / "rashkin/full_frame_info_original_header.txt").entries
