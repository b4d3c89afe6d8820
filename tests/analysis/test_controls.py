from datetime import datetime

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from scripts.worked.simulated_controls import SCENARIOS, simulate
from spacy_power import PowerError
from spacy_power.analysis.stats.regression import regress

N = 48


@pytest.fixture(scope="module")
def films(make):
    """Ann and Bob fare alike in each role, but Bob is the agent more often. Later films have more fear in them."""
    rng = np.random.default_rng(0)
    documents = {}
    for number in range(N):
        verbs = np.where(rng.random(16) < 0.4 * number / N, "fear", "help")
        documents[f"{number:02}"] = [
            (who, str(verb), "Cy") if rng.random() < chance else ("Cy", str(verb), who)
            for verb, (who, chance) in zip(verbs, [("Ann", 0.3), ("Bob", 0.8)] * 8, strict=True)
        ]
    columns = {
        "date": ("date", [datetime(1950 + number, 1, 1) for number in range(N)]),
        "pair": ("integer", [number // 2 for number in range(N)]),
        "length": ("integer", [None, *rng.permutation(N - 1).tolist()]),
        "studio": ("text", ["East", "West"] * (N // 2)),
        "director": ("text", [f"d{number % 12}" for number in range(N)]),
    }
    return make(documents, {"women": ["Ann"], "men": ["Bob"]}, columns=columns)


@pytest.fixture(scope="module")
def events(films):
    return films.sentences().assign(x=lambda table: table["group"].eq("women").astype(float))


def test_a_confounded_gap_vanishes_under_its_control(films):
    plain, given_role = films.compare(), films.compare(controls="role")
    assert list(plain) == list(given_role)
    assert plain["high"][0] < -0.4
    assert given_role["low"][0] < 0 < given_role["high"][0]
    assert given_role["difference"][0] == pytest.approx(given_role["score_a"][0] - given_role["score_b"][0])


def test_the_estimate_is_that_of_a_formula(films, events):
    events = events.assign(decade=events["date"].dt.year // 10)
    expected = smf.ols("power ~ x + C(role) + C(decade) + C(director) + position", events).fit()
    found = films.compare(controls=["role", "date:decade", "director", "position"])
    assert found["difference"][0] == pytest.approx(expected.params["x"])


def test_with_one_event_in_each_cluster_the_error_is_hc2(events):
    rows = events.assign(y=events["power"], weight=1.0, cluster=range(len(events)))
    slope = regress(rows, pd.DataFrame({"pair": rows["pair"].astype(int), "at": rows["position"]}))
    expected = smf.ols("power ~ x + C(pair) + position", events.astype({"pair": int})).fit(cov_type="HC2")
    assert slope.variance == pytest.approx(expected.bse["x"] ** 2)


@pytest.mark.parametrize("options", [{}, {"average": "documents"}, {"paired": True}], ids=str)
def test_clusters_change_the_interval_alone(films, options):
    plain, clustered = films.compare(**options).iloc[0], films.compare(cluster="director", **options).iloc[0]
    same = ["score_a", "score_b", "difference", "effect_size"]
    assert clustered[same].tolist() == pytest.approx(plain[same].tolist())
    assert (clustered["unit"], clustered["low"] != plain["low"]) == ("director", True)


@pytest.mark.parametrize(
    ("options", "note", "tested"),
    [
        ({"controls": "pair"}, "'pair' was read as a category", True),
        ({"controls": "length"}, "Left out for having no length: 8 events. 'length' was read as a number", True),
        ({"controls": "length:category"}, "the two sides never meet", False),
        ({"controls": "director"}, "Nothing is left to test: within the values of 'director'", False),
        ({"cluster": "studio"}, "needs 3 values of 'studio' on each side", False),
        ({"paired": True}, "No document has both East (192 scored events) and West (192)", False),
    ],
)
def test_notes_give_the_true_cause(films, options, note, tested):
    row = films.compare("women", by="studio", **options).iloc[0]
    assert note in row["note"]
    assert pd.notna(row["p"]) == tested


def test_the_share_of_agents_is_compared_like_a_score(films):
    row = films.compare(dimension="agent_share").iloc[0]
    assert row[["score_a", "score_b"]].tolist() == pytest.approx(films.scores()["agent_share"].tolist())
    assert row["low"] < -0.5 < row["high"] < 0


def test_a_trend_is_the_slope_per_period(films, events):
    men = events[events["x"] == 0]
    row = films.trend("men", "date").iloc[0]
    assert row["slope"] == pytest.approx(np.polyfit(men["date"].dt.year, men["power"], 1)[0], rel=1e-3)
    assert (row["per"], row["high"] < 0) == ("year", True)
    assert films.trend("men", "date:decade")["slope"][0] == pytest.approx(10 * row["slope"])
    assert "Too little data" in films.filter("pair < 3").trend("men", "date")["note"][0]
    with pytest.raises(PowerError, match="holds neither"):
        films.trend("men", "studio")


def test_the_parts_of_a_gap_add_up(films):
    table = films.decompose("women", "men").set_index("part")
    assert table.loc["total", ["difference", "low"]].tolist() == films.compare()[["difference", "low"]].iloc[0].tolist()
    assert table["share"]["roles"] + table["share"]["within roles"] == pytest.approx(1)
    assert table["high"]["roles"] < 0
    assert table["low"]["within roles"] < 0 < table["high"]["within roles"]


def test_sensitivity_fails_a_gap_that_roles_alone_make(films):
    # With these labels most verbs favour their agent, as in the real lexicon.
    table = films.rescore(corrections={"fear": 0}).sensitivity("women", "men").set_index("setting")
    assert table.index[~table["survives"].fillna(True)].tolist()[-2:] == [
        "given grammatical role",
        "shuffled verb labels",
    ]
    assert table["difference"]["shuffled verb labels"] == pytest.approx(
        films.compare(dimension="agent_share")["difference"][0]
    )
    assert {"match: any", "match: described", "match: mentions"} < set(table.index)


def test_sensitivity_leaves_out_the_largest_entity(make):
    documents = {
        str(n): [("the officer", "meet", "migrants")] * 2 + [("Officer Lee", "help", "Bob")] * 3 for n in range(12)
    }
    table = make(documents, {"police": ["officer"], "migrants": ["migrant"]}).sensitivity("police", "migrants")
    assert table.iloc[-1][["setting", "difference"]].tolist() == ["without the largest entity (Officer Lee)", 0]


def test_the_entity_table_goes_straight_into_a_formula(films):
    table = films.entity_table()
    assert table.groupby("group", sort=False)["n_events"].sum().tolist() == films.scores()["n_events"].tolist()
    assert not table.duplicated(["entity", "doc_id"]).any()
    model = smf.wls("power ~ group + agent_share + length + studio", table, weights=table["n_power"]).fit()
    assert model.pvalues["agent_share"] < 0.001


def test_the_methods_name_the_controls(films):
    assert "controlling for role, with standard errors clustered by director" in films.methods(
        controls="role", cluster="director"
    )
    assert "bell2002bias" in films.bibtex(cluster="director")
    assert "bell2002bias" not in films.bibtex()


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in SCENARIOS if any(x in name for x in ("role", "14", "150"))])
def test_remedied_intervals_cover_where_plain_ones_fail(name):
    found = simulate(SCENARIOS[name], runs=400)
    assert found["covers without"] < 88
    assert 93 <= found["covers with"] <= 97
    assert abs(found["bias with"]) < 0.03
