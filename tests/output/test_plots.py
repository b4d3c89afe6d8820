import matplotlib
import pytest
from matplotlib.text import Text

from spacy_power import PowerError, render

NAME = r"$\notmath$ <script>"


@pytest.mark.parametrize(
    "draw",
    [
        lambda plot: plot.scores(),
        lambda plot: plot.scores(by="outlet"),
        lambda plot: plot.timeline("date:month"),
        lambda plot: plot.arcs(segments=2),
        lambda plot: plot.verbs(),
        lambda plot: plot.pairs(),
    ],
)
def test_names_stay_text_in_every_figure(news, draw):
    before = dict(matplotlib.rcParams)
    figure = draw(news.with_groups({NAME: ["police"], "_b": ["migrant"]}).plot)
    assert figure._repr_png_().startswith(b"\x89PNG")  # Drawing the name as mathematics would raise.
    assert {NAME, "_b"} <= {text.get_text() for text in figure.findobj(Text)}
    assert dict(matplotlib.rcParams) == before


def test_a_figure_draws_the_table(news):
    axes, table = news.plot.scores().axes[0], news.scores()
    assert axes.lines[0].get_xdata().tolist() == table["power"].tolist()
    assert [bar[:, 0].tolist() for bar in axes.collections[0].get_segments()] == table[
        ["power_low", "power_high"]
    ].values.tolist()


def test_an_empty_figure_is_explained(news):
    with pytest.raises(PowerError, match="no scored events"):
        news.filter("predicate == 'run'").plot.scores()


def test_a_doc_is_marked_and_escaped(nlp):
    html = render(nlp("The officer arrested Maria. <script>"))._repr_html_()
    assert all(part in html for part in (">officer +1<", ">Maria -1<", ">arrest<", "&lt;"))
    assert "<script>" not in html
