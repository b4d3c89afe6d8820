"""The scorers give the right figures on tiny gold data that the pipeline gets partly wrong."""

import pytest

from spacy_power.training.metrics.attribution import attribution
from spacy_power.training.metrics.cases import differences
from spacy_power.training.metrics.counts import Counts
from spacy_power.training.metrics.pronouns import gap_scores
from spacy_power.training.metrics.roles import roles_scores


def conllu(*sentences):
    return "\n\n".join("\n".join("\t".join(row.split()) for row in rows) for rows in sentences) + "\n"


def hired(agent, theme, agent_id, theme_id):
    return [
        f"1 {agent} _ PROPN _ _ 2 nsubj 2:nsubj Entity=({agent_id}-person)",
        "2 hired hire VERB _ _ 0 root 0:root _",
        f"3 {theme} _ PROPN _ _ 2 obj 2:obj Entity=({theme_id}-person)",
        "4 . . PUNCT _ _ 2 punct 2:punct _",
    ]


def test_attribution_counts_a_split_entity_as_a_link_error(nlp, tmp_path):
    (tmp_path / "toy.conllu").write_text(conllu(hired("Helen", "Thomas", 1, 2), hired("Laura", "David", 1, 3)))
    assert attribution(nlp, tmp_path) == (Counts(right=3, predicted=4, gold=4), {"link": 1})


def test_roles_count_a_missing_argument(nlp, tmp_path):
    rows = [
        "1 Helen _ PROPN _ _ 2 nsubj _ _ _ ARG0",
        "2 slept sleep VERB _ _ 0 root _ _ sleep.01 V",
        "3 in _ ADP _ _ 4 case _ _ _ _",
        "4 Paris _ PROPN _ _ 2 obl _ _ _ ARG1",
    ]
    (tmp_path / "toy.conllu").write_text(conllu(rows))
    assert roles_scores(nlp, tmp_path / "toy.conllu")["roles_f1"] == pytest.approx(200 / 3)


def test_gap_counts_a_wrong_link_against_precision_and_recall(nlp, tmp_path):
    header = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref"
    row = "{}\tHelen met David. She left.\tShe\t17\tHelen\t0\t{}\tDavid\t10\t{}"
    (tmp_path / "gap.tsv").write_text(
        "\n".join([header, row.format(1, "TRUE", "FALSE"), row.format(2, "FALSE", "TRUE")])
    )
    assert gap_scores(nlp, tmp_path / "gap.tsv") == {"gap_f1": 50, "gap_ratio": 1}


def test_a_case_fails_on_each_difference(nlp):
    case = {"dimension": "power", "events": {"Helen": ["theme:arrest:-1"], "vase": []}, "not_entities": ["Thomas"]}
    found = differences(nlp("Helen arrested Thomas near the vase."), case)
    assert [line.split(":")[0] for line in found] == ["Helen", "vase", "Thomas"]
