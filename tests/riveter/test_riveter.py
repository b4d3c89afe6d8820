import pickle

import pytest
from matplotlib import pyplot

from spacy_power import PowerError
from spacy_power.riveter import Riveter

TEXTS = ["Maria was arrested by the officer. She waited.", "The officer arrested Tom. The officer arrested Sam."]


@pytest.fixture(scope="module")
def lexicon(tmp_path_factory):
    path = tmp_path_factory.mktemp("riveter") / "lexicon.tsv"
    path.write_text("word\tdoer\tdone\narrest\t2\t-1\nwait\t-0.5\t\n")
    return path


@pytest.fixture(scope="module")
def riveter(lexicon):
    riveter = Riveter()
    riveter.load_custom_lexicon(lexicon, "word", "doer", "done")
    riveter.train(TEXTS, [7, 8], num_bootstraps=20)
    return riveter


def test_scores_and_counts(riveter):
    assert riveter.get_score_totals() == {"maria": -0.75, "officer": 2, "sam": -1, "tom": -1}
    assert riveter.get_score_totals(frequency_threshold=3) == {"officer": 2}
    assert riveter.get_scores_for_doc(7) == {"maria": -0.75, "officer": 2}
    assert riveter.get_persona_counts()["officer"] == 3
    assert riveter.count_personas_for_doc(7) == riveter.count_scored_verbs_for_doc(7) == {"maria": 2, "officer": 1}
    assert riveter.count_nsubj_for_doc(8) == {("officer", "arrest"): 2}
    assert riveter.count_dobj_for_doc(7, matched_only=True) == {("maria", "arrest"): 1}
    assert riveter.get_persona_cluster("maria") == {"maria": 1, "she": 1}
    verbs = riveter.get_persona_polarity_verb_count_dict()
    assert verbs["maria"] == {"positive": {}, "negative": {"arrest_dobj": 1, "wait_nsubj": 1}}
    assert riveter.get_documents_for_verb("wait") == riveter.get_documents_for_persona("maria") == ([7], TEXTS[:1])
    assert riveter.persona_sd_dict["officer"] == 0


def test_patterns_follow_coreference(lexicon):
    riveter = Riveter()
    riveter.load_custom_lexicon(lexicon, "word", "doer", "done")
    riveter.train(TEXTS, ["a", "b"], persona_patterns_dict={"feminine": r"^she$", "nobody": "^x$"})
    assert riveter.get_score_totals() == {"feminine": -0.75}


def test_plots_reach_pyplot_and_files(riveter, tmp_path):
    figure = riveter.plot_scores(title="$x", number_of_scores=-1, figsize=(4, 2), output_path=tmp_path / "bars.png")
    assert [bar.get_width() for bar in figure.axes[0].patches] == [-1]
    assert pyplot.gcf() is figure
    assert len(riveter.plot_scores_for_doc(7).axes[0].patches) == 2
    riveter.plot_verbs_for_persona("maria", output_path=tmp_path / "verbs.pdf")
    assert len(list(tmp_path.iterdir())) == 2
    pyplot.close("all")


def test_it_saves_json_and_refuses_pickles(riveter, tmp_path):
    riveter.save(path := tmp_path / "saved")
    assert Riveter(path).get_scores_for_doc(7) == riveter.get_scores_for_doc(7)
    path.write_bytes(pickle.dumps({}))
    with pytest.raises(PowerError, match="is a pickle"):
        Riveter(filename=path)


def test_the_first_saved_format_still_loads(tmp_path):
    (path := tmp_path / "saved").write_text(
        """{"format": "spacy_power.riveter/1", "verb_score_dict": {"help": {"agent": 1, "theme": -1}},
        "persona_sd_dict": {}, "people_words": [], "texts": ["Ann helped."], "text_ids": [1], "_dimension": "power",
        "personas": {"mentions": {"persona": ["ann"], "doc": [0], "n": [1]},
        "wordings": {"persona": ["ann"], "wording": ["ann"], "n": [1]}, "uses": {"persona": ["ann"], "doc": [0],
        "passage": [0], "predicate": ["help"], "role": ["agent"], "score": [1]}}}"""
    )
    assert Riveter(path).get_scores_for_doc(1) == {"ann": 1}


def test_two_texts_cannot_share_an_id(riveter):
    with pytest.raises(PowerError, match="Two texts have the id 1"):
        riveter.train(TEXTS, [1, 1])


def test_the_named_lexica(data):
    riveter = Riveter()
    riveter.load_rashkin_lexicon("agent_theme_perspective")
    assert {scores["agent"] for scores in riveter.verb_score_dict.values()} == {0}
    riveter.load_sap_lexicon("power")
    riveter.train(["Maria feared Tom. Sam obeyed."], [0])
    assert riveter.get_score_totals() == {"maria": -1, "tom": 1, "sam": -1}


@pytest.fixture(scope="module")
def novel(lexicon):
    riveter = Riveter()
    riveter.load_custom_lexicon(lexicon, "word", "doer", "done")
    texts = ["Susan Ward arrested Tom. I waited.", "I arrested Sam.", "Ann waited."]
    with pytest.warns(UserWarning, match="3 texts and 2 ids"):
        riveter.train(texts, [("a", 1), ("a", 2)])
    return riveter


def test_short_and_capitalised_names_find_their_persona(novel):
    assert novel.get_score_totals() == {"susan ward": 2, "tom": -1, "sam": -1, "i": 0.75}
    assert novel.get_score_totals()["Susan"] == 2
    assert novel.get_persona_cluster("susan") == {"susan ward": 1}
    assert novel.get_documents_for_persona("Susan")[0] == [("a", 1)]
    assert novel.get_persona_counts()["ann"] == novel.get_persona_counts()["she"] == 0
    with pytest.warns(UserWarning, match="no score to draw for 'ann'"):
        figure = novel.plot_scores(target_personas=["Susan", "ann"])
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == ["susan ward"]
    pyplot.close("all")


def test_small_figures_keep_their_titles(novel):
    title = "Personas by Score in All the Stories"
    for figure in (novel.plot_scores(title, figsize=(2, 3)), novel.plot_verbs_for_persona("Susan", figsize=(2, 3))):
        figure.draw_without_rendering()
        assert {title, "susan ward"} & {text.get_text() for text in figure.texts}
        for text in figure.texts:
            assert all(figure.bbox.contains(*corner) for corner in text.get_window_extent().corners())
    pyplot.close("all")


def test_tuple_ids_survive_saving_under_the_default_name(novel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    novel.save()
    novel.save()
    loaded = Riveter("riveter.json")
    assert loaded.get_scores_for_doc(("a", 2)) == {"i": 2, "sam": -1}
    assert loaded.id_persona_score_dict == novel.id_persona_score_dict
    (tmp_path / "riveter.json").write_text("mine")
    with pytest.raises(PowerError, match="not written by `save`"):
        novel.save()


def test_the_attributes(riveter):
    assert riveter.persona_score_dict == riveter.get_score_totals()
    assert (
        riveter.persona_count_dict == riveter.persona_match_count_dict == {"maria": 2, "officer": 3, "sam": 1, "tom": 1}
    )
    assert riveter.id_persona_score_dict[8] == {"officer": 4, "sam": -1, "tom": -1}
    assert riveter.id_persona_count_dict[7] == {"maria": 2, "officer": 1}
    assert riveter.id_nsubj_verb_count_dict[8] == {("officer", "arrest"): 2}
    assert riveter.id_dobj_verb_count_dict[7] == {("maria", "arrest"): 1}
    assert riveter.entity_match_count_dict["maria"] == {"maria": 1, "she": 1}
    assert riveter.persona_polarity_verb_count_dict == riveter.get_persona_polarity_verb_count_dict()


def test_a_pattern_may_be_for_a_thing():
    riveter = Riveter()
    riveter.verb_score_dict = {"kills": {"agent": 1, "theme": -1}}
    riveter.train(["The virus killed the wolf."], [0], persona_patterns_dict={"virus": "virus", "Wolf": r"\bwolf$"})
    assert riveter.get_score_totals() == {"virus": 1, "Wolf": -1}


def test_people_words_by_either_keyword():
    riveter = Riveter()
    riveter.add_people_words(people_word="wolf")
    riveter.add_people_words(word=["fox"])
    assert riveter.people_words == ["wolf", "fox"]
