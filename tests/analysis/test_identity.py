import pytest


def people(make, *documents, traits=None):
    texts = {f"d{number}": [(name, "run", None) for name in names] for number, names in enumerate(documents)}
    return make(texts, traits=traits).scores().set_index("entity")["n_documents"].to_dict()


@pytest.mark.parametrize(
    ("documents", "expected"),
    [
        ([["Joe Biden"], ["President Biden"], ["Biden"]], {"Joe Biden": 3}),
        ([["Joe Biden"], ["Jill Biden"], ["Biden"]], {"Joe Biden": 1, "Jill Biden": 1, "Biden": 1}),
        ([["President Joe Biden|Joe Biden"], ["Jill Biden"], ["President Biden"]], {"Joe Biden": 2, "Jill Biden": 1}),
        ([["Joe Biden"], ["Mrs. Biden"]], {"Joe Biden": 1, "Mrs. Biden": 1}),
        ([["Mr. Smith"], ["Mrs. Smith"], ["Mr. Smith"]], {"Mr. Smith": 2, "Mrs. Smith": 1}),
        ([["Mrs. Gardiner"], ["Sallie Gardiner"]], {"Mrs. Gardiner": 1, "Sallie Gardiner": 1}),
        ([["Mr. White"], ["Snow White"], ["White"]], {"Mr. White": 2, "Snow White": 1}),
        ([["Elizabeth"], ["Elizabeth Bennet"]], {"Elizabeth": 1, "Elizabeth Bennet": 1}),
        ([["Harry Potter"], ["Henry Potter"]], {"Harry Potter": 1, "Henry Potter": 1}),
        ([["Donald Trump"], ["Donald Trump"], ["Mr. Trump"]], {"Donald Trump": 3}),
        (
            [["Elizabeth|Elizabeth Bennet", "Mr. Darcy", "Jane"], ["Elizabeth", "Darcy", "Jane"]],
            {"Elizabeth Bennet": 2, "Mr. Darcy": 2, "Jane": 2},
        ),
        ([["George W. Bush"], ["George H. W. Bush"]], {"George W. Bush": 1, "George H. W. Bush": 1}),
        ([["Hillary Rodham Clinton"], ["Hillary Clinton"]], {"Hillary Rodham Clinton": 2}),
        ([["Donald Trump"], ["Donald Trump Jr."]], {"Donald Trump": 1, "Donald Trump Jr.": 1}),
        ([["Georgiana Darcy", "Darcy"]], {"Georgiana Darcy": 1, "Darcy": 1}),
        ([["police"], ["the police"], ["police"]], {"police": 3}),
        ([["Cook"], ["cook"], ["Cook"]], {"Cook": 2, "cook": 1}),
        ([["President"], ["president"], ["President"]], {"President": 3}),
        ([["she", "I"], ["she", "I"]], {"she [d0]": 1, "I [d0]": 1, "she [d1]": 1, "I [d1]": 1}),
        ([["man", "man (2)"], ["man", "man (2)"]], {"man": 2, "man (2) [d0]": 1, "man (2) [d1]": 1}),
    ],
)
def test_who_is_one_across_documents(make, documents, expected):
    assert people(make, *documents) == expected
    assert sorted(people(make, *reversed(documents)).values()) == sorted(expected.values())


def test_pronouns_tell_which_surname_is_meant(make):
    traits = {
        "Bill Clinton": {"pronouns": "he"},
        "Hillary Clinton": {"pronouns": "she"},
        "Clinton": {"pronouns": "she"},
    }
    found = people(make, ["Bill Clinton"], ["Hillary Clinton"], ["Clinton"], traits=traits)
    assert found == {"Bill Clinton": 1, "Hillary Clinton": 2}


def test_two_stories_each_have_their_own_mary(make):
    assert people(make, ["Mary"] * 30, ["Mary"] * 30) == {"Mary [d0]": 1, "Mary [d1]": 1}
    assert people(make, ["Mary"], ["Mary"]) == {"Mary": 2}  # Too short to be stories, like posts.
    chapter = ["Mary", "Tom", "Ann"] * 10
    assert people(make, chapter, chapter) == {"Mary": 2, "Tom": 2, "Ann": 2}


def test_a_member_of_the_cast_is_one_entity_and_joins_nobody_else(make):
    traits = {name: {"in_cast": True} for name in ("Biden", "Joe Biden", "the wolf")}
    documents = [["Biden", "the wolf"], ["Joe Biden", "the wolf"], ["President Biden", "wolf"]]
    expected = {"Biden": 1, "Joe Biden": 1, "President Biden": 1, "the wolf": 2, "wolf": 1}
    assert people(make, *documents, traits=traits) == expected


def test_a_firm_is_one_with_and_without_its_legal_form(make):
    traits = {name: {"kind": "organization"} for name in ("Apple", "Apple Inc.")}
    assert people(make, ["Apple"], ["Apple Inc."], ["Apple"], traits=traits) == {"Apple": 3}


def test_members_are_credited_with_what_they_do_together(make):
    study = make({"d": [("Helen", "meet", "Tom"), ("they|Helen and Tom", "arrest", "Maria")]})
    assert study.scores().set_index("entity")["power"].to_dict() == {"Helen": 0.5, "Tom": 0.5, "Maria": -1}
    assert study.sentences("Maria")["counterparts"].tolist() == ["Helen; Tom"]
    assert study.with_groups({"them": ["they"]}).scores()["n_events"].tolist() == [1]


def test_a_short_name_finds_its_entity_and_a_wrong_one_gets_a_hint(make):
    study = make({"a": [("Joe Biden", "run", None)], "b": [("Biden", "run", None)]})
    assert study.scores("biden")[["entity", "n_events"]].values.tolist() == [["Joe Biden", 2]]
    with pytest.raises(ValueError, match="Did you mean 'Joe Biden'"):
        study.scores("Joe Bidden")


def test_a_country_is_one_under_its_usual_names(make):
    names = ["United States", "United States", "the United States of America", "U.S.", "UK", "UK", "Britain"]
    traits = {name: {"kind": "organization"} for name in names}
    assert people(make, *([name] for name in names), traits=traits) == {"United States": 4, "UK": 3}
