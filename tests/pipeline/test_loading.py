import pytest

from spacy_power import PowerError
from spacy_power.pipeline.loading import load_parser


def test_a_pipeline_may_be_named_as_pip_lists_it():
    assert load_parser("en-core-web-sm").meta["name"] == "core_web_sm"


@pytest.mark.parametrize(
    ("name", "advice"), [("en-core-web-xl", "download en_core_web_xl"), ("numpy", "not installed")]
)
def test_what_is_no_pipeline_is_named(name, advice):
    with pytest.raises(PowerError, match=advice):
        load_parser(name)
