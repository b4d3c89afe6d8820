import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from spacy_power import PowerError
from spacy_power.connotation.head import BUNDLED, Head
from spacy_power.connotation.lexica import load_lexicon
from spacy_power.connotation.scorer import Scorer
from spacy_power.connotation.scores import PredicateScore, RoleScores, Use, frame_scores
from spacy_power.training.head.train import table_predicates

FIXTURES = Path(__file__).with_name("fixtures")


@pytest.fixture(scope="module")
def bundled():
    return Scorer()


@pytest.fixture
def lexicon(tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text("verb,power,effect(t)\narrest,theme,-0.5\nzorble at,equal,\napologise to,agent,\n")
    return path


@pytest.mark.parametrize(("predicate", "power"), [("deport", 1), ("evict", 1), ("enslave", 1), ("kowtow to", -1)])
def test_verbs_outside_the_lexicon(bundled, predicate, power):
    [score] = bundled.score_predicates([predicate])
    assert (score.power, score.scores["power"].theme, score.source) == (power, -power, "predicted")
    assert 0 < score.confidence["power"] < 1


def test_the_table_holds_every_listed_predicate(bundled):
    assert [score.predicate for score in bundled.score_predicates(table_predicates()) if not score.source] == []


@pytest.mark.parametrize("spellings", [("criticise", "criticize"), ("honour", "honor"), ("Bow  To", "bow to")])
def test_spellings_score_alike(bundled, spellings):
    first, second = bundled.score_predicates(spellings)
    assert first.scores
    assert (first.scores, first.source) == (second.scores, second.source)


def test_an_unknown_predicate_has_no_score(bundled):
    assert bundled.score_predicates(["zorble", ""]) == [PredicateScore("zorble"), PredicateScore("")]


def test_the_table_ignores_context(bundled):
    assert bundled.score_uses([Use("beg", "she", "him", "She begged him.")]) == bundled.score_predicates(["beg"])


def test_a_lexicon_wins_and_the_head_fills_its_gaps(lexicon):
    scorer = Scorer(lexicon=lexicon)
    arrest, apologize, deport = scorer.score_predicates(["arrest", "apologize to", "deport"])
    assert scorer.dimensions == ("power", "agency", "effect")
    assert scorer.lexicon_phrases == {"zorble at", "apologise to"}
    assert (arrest.power, arrest.agency, arrest.scores["effect"], arrest.source) == (-1, 1, (None, -0.5), "lexicon")
    assert arrest.confidence["power"] == 1 > arrest.confidence["agency"]
    assert (apologize.power, deport.source) == (1, "predicted")


def test_a_later_lexicon_wins_and_predict_false_leaves_gaps(lexicon, tmp_path):
    (tmp_path / "later.csv").write_text("verb,power\narrest,equal\n")
    scorer = Scorer(lexicon=[lexicon, tmp_path / "later.csv"], predict=False)
    arrest, deport = scorer.score_predicates(["arrest", "deport"])
    assert arrest.scores == {"power": (0, 0), "effect": (None, -0.5)}
    assert deport.source is None


def test_saved_scores_need_none_of_their_files(lexicon, tmp_path):
    settings = {"head": shutil.copytree(FIXTURES / "head_v1", tmp_path / "head"), "lexicon": lexicon}
    scorer = Scorer(**settings)
    saved, pickled = scorer.to_bytes(), pickle.dumps(scorer)
    shutil.rmtree(tmp_path)
    verbs = ["arrest", "beg", "zorble at"]
    for copy in (Scorer(**settings).from_bytes(saved), pickle.loads(pickled)):
        assert copy.score_predicates(verbs) == scorer.score_predicates(verbs)
        assert json.dumps(copy.describe()) == json.dumps(scorer.describe())


def test_format_1_stays_readable():
    saved = Scorer().from_bytes((FIXTURES / "scorer_v1.bin").read_bytes())
    for scorer in (Scorer(head=FIXTURES / "head_v1"), saved):
        assert scorer.score_predicates(["beg"]) == [
            PredicateScore("beg", {"power": (-1, 1)}, {"power": 0.7}, "trained")
        ]
    assert saved.score_predicates(["hug"])[0].scores == {"effect": (0.5, None)}


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [("table.tsv", "-1", "1", "changed since training"), ("head.json", '"format": 1', '"format": 2', "format 2")],
)
def test_an_altered_head_is_refused(tmp_path, file, old, new, message):
    head = shutil.copytree(FIXTURES / "head_v1", tmp_path / "head")
    (head / file).write_text((head / file).read_text().replace(old, new))
    with pytest.raises(PowerError, match=message):
        Scorer(head=head).load()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"head": "nowhere"}, "no trained head in 'nowhere'"),
        ({"mode": "fast"}, "no mode 'fast'"),
        ({"predict": False}, "nothing can be scored"),
        ({"mode": "live", "encoder": "nowhere"}, "no encoder in"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(PowerError, match=message):
        Scorer(**settings).load()


def test_the_table_needs_no_heavy_library():
    code = (
        "import sys; from spacy_power.connotation.scorer import Scorer; Scorer().score_predicates(['beg']);"
        "print(sorted({'transformers', 'torch', 'pandas', 'lemminflect'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("predicate", "use", "expected"),
    [
        ("run", {}, {"power", "agency"}),
        ("run", {"has_theme": False}, {"agency"}),
        ("run", {"has_theme": False, "require_theme": False}, {"power", "agency"}),
        ("run", {"reflexive": True, "require_theme": False}, {"agency"}),
        ("run", {"negated": True}, set()),
        ("run", {"negated": True, "score_negated": True}, {"power", "agency"}),
        ("have", {}, set()),
    ],
)
def test_what_a_frame_is_scored_on(predicate, use, expected):
    score = PredicateScore(predicate, {"power": RoleScores(1, -1), "agency": RoleScores(1, None)})
    assert set(frame_scores(score, **{"has_theme": True, "reflexive": False, "negated": False, **use})) == expected


def test_the_bundled_table_fits_the_lexicon_that_it_names(data):
    from spacy_power.training.head.evaluate import table_fit

    head, sap = Head.from_disk(BUNDLED), load_lexicon("sap", data)
    assert head.meta["lexicon"]["checksum"] == sap.checksum
    assert min(table_fit(head, sap).values()) >= 90
