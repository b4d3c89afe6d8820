import re

import pytest

from spacy_power import PowerError
from spacy_power.analysis.groups import patterns, read_groups
from spacy_power.output import methods


@pytest.mark.parametrize(
    ("definition", "wording", "caught"),
    [
        (["migrants"], "a migrant", True),
        (["child"], "the children", True),
        (["migrant"], "the migrant crisis", False),
        (["migrant"], "migrant smugglers", False),
        (["police"], "police officers", True),
        (["police officer"], "two Police Officers", True),
        (["police officer"], "army officers", False),
        (["Department of Justice"], "the Department of Justice", True),
        (["president"], "the vice-president", False),
        (["president"], "Vice President Ruiz", False),
        (["vice president"], "the vice-president", True),
        ({"words": "president", "match": "any"}, "the vice-president", True),
        (["Elizabeth"], "Elizabeth Bennet", True),
        (["Wood"], "Tiger Woods", False),
        (["u.s."], "the US", True),
        (["U.S."], "us", False),
        (["US"], "Us", False),
        (["we", "us"], "the U.S.", False),
        (["asylum\N{NO-BREAK SPACE}seeker"], "asylum seekers", True),
        ({"regex": r"^cop\b"}, "Cop number two", True),
        ({"words": "officer", "exclude": "chief executive"}, "chief executive officers", False),
    ],
)
def test_words_match_the_head(make, definition, wording, caught):
    study = make({"d": [(wording, "run", None)]}, {"group": definition})
    assert study.scores()["n_events"].tolist() == [int(caught)]


def test_groups_overlap_follow_coreference_and_show_their_wordings(news):
    study = news.with_groups({"migrants": ["migrant"], "all": ["migrant", "police"]})
    assert study.wordings("migrants").set_index("wording")["n"]["they"] == 30
    assert set(study.events["group"].dropna()) == {"migrants; all", "all"}


@pytest.mark.parametrize("documents", ["outlet == 'Voice'", [f"{number:03}" for number in range(20, 30)]])
def test_a_group_can_be_limited_to_documents(news, documents):
    study = news.with_groups({"some": {"words": ["police"], "documents": documents}})
    assert set(study.sentences("some")["outlet"]) == {"Voice"}


def test_words_can_come_from_each_documents_metadata(make):
    clauses = [("Ann", "arrest", "Bob")]
    study = make({"a": clauses, "b": clauses}, {"hero": {"column": "hero"}}, columns={"hero": ("text", ["Ann", "Bob"])})
    assert study.scores(by="doc_id")["power"].tolist() == [1, -1]


def test_a_slow_regex_and_too_many_groups_are_refused(make, monkeypatch):
    monkeypatch.setattr(patterns, "MAX_SECONDS", 0.05)
    with pytest.raises(PowerError, match=r"ran past its limit.*In the group 'g'"):
        make({"d": [("a" * 60 + "!", "run", None)]}, {"g": {"regex": "^(a|aa)+$"}}).scores()
    with pytest.raises(PowerError, match="the limit is 1,000"):
        read_groups({str(number): ["word"] for number in range(1001)})


def test_users_text_is_no_markup_and_no_citation_in_the_methods(news):
    study = news.with_groups({"<b>*x*</b>\x1b[31m Rashkin et al., 2016": ["police"]}).filter("outlet != '`<i>'")
    text = methods.markdown(study._filtered)
    assert not re.search(r"(?<!\\)[<*`\[]|\x1b", text)
    assert "rashkin" not in study.bibtex()


def test_built_in_groupings(make):
    study = make({"d": [("I", "fear", "Ann")]}, traits={"Ann": {"pronouns": "she"}})
    assert study.with_groups("pronouns").scores().set_index("entity")["n_power"].to_dict() == {
        "she": 1,
        "he": 0,
        "they": 0,
    }
    assert study.with_groups("narrator").scores()["power"].tolist() == [-1]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("g.yml", "007: [no, asylum seeker]\npolice: {regex: 'cops?'}"),
        ("g.csv", "group,words,regex\n007,no; asylum seeker,\npolice,,cops?\n"),
        ("g.csv", "\ufeffMy groups;;\n\nName;Word;Regex\r\n007;no;\r\n;;\r\n007;asylum seeker;\r\npolice;;cops?\r\n"),
    ],
)
def test_files_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert read_groups(tmp_path / name) == read_groups({"007": ["no", "asylum seeker"], "police": {"regex": "cops?"}})


def test_a_table_may_vary_a_names_case_and_hold_notes(tmp_path):
    (tmp_path / "g.csv").write_text("group,words,Notes\nMigrants,migrant,ask Jo\n,,to do\nMIGRANTS ,refugee,\n")
    assert read_groups(tmp_path / "g.csv") == read_groups({"Migrants": ["migrant", "refugee"]})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a: [x]\na: [y]", "given twice"),
        ("a: {wrods: [x]}", "Did you mean 'words'"),
        ("a: {regex: '('}", "not a regular expression"),
        ("a: ['migra*']", "under 'regex'"),
        ("a: []", "needs a name, and words"),
        ("- a\n- b", "defines no groups"),
        ("a: {words: [x], documents: 'open(1)'}", "filters lack"),
        ('a: {regex: ["\\bofficers?\\b"]}', "single quotes"),
        ("a: [migrant; refugee]", "put commas between"),
        ("a: {words: [x], match: strict}", "Choose from: identified"),
        ("a: {regex: '((x{999}){999}){999}'}", "too large"),
    ],
)
def test_bad_definitions_are_explained(tmp_path, content, message):
    (tmp_path / "g.yml").write_text(content)
    with pytest.raises(PowerError, match=message):
        read_groups(tmp_path / "g.yml")
