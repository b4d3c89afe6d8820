import warnings
from datetime import datetime
from io import BytesIO
from xml.etree import ElementTree

import matplotlib
import pytest
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from spacy_power import PowerError, render
from spacy_power.output.plots.bars import bar_plot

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
    figure = draw(news.with_groups({NAME: ["police"], "_b": ["migrant"], "\x1b[31m\uffff": ["mayor"]}).plot)
    figure.savefig(picture := BytesIO(), format="svg")
    assert {NAME, "\ufffd[31m\ufffd"} <= set(ElementTree.fromstring(picture.getvalue()).itertext())
    assert figure._repr_png_().startswith(b"\x89PNG")  # Drawing the name as mathematics would raise.
    assert {NAME, "_b"} <= {text.get_text() for text in figure.findobj(Text)}
    assert dict(matplotlib.rcParams) == before


def test_a_figure_draws_the_table(news):
    axes, table = news.plot.scores().axes[0], news.scores()
    assert axes.lines[0].get_xdata().tolist() == table["power"].tolist()
    assert [bar[:, 0].tolist() for bar in axes.collections[0].get_segments()] == table[
        ["power_low", "power_high"]
    ].values.tolist()


def test_a_timeline_puts_each_period_at_its_start_under_its_name(make):
    dates = [datetime(2019, 2, 1), datetime(2019, 11, 1)]
    study = make({name: [("Ann", "help", "Bob")] for name in "ab"}, columns={"date": ("date", dates)})
    axes = study.plot.timeline("date:quarter").axes[0]
    assert [label.get_text() for label in axes.get_xticklabels()] == ["2019 Q1", "2019 Q2", "2019 Q3", "2019 Q4"]
    assert {line.get_xydata()[0, 0] for line in axes.lines[:-1] if len(line.get_xydata())} == {axes.get_xticks()[0]}


def test_those_with_no_name_are_left_out_unless_asked_for(make):
    study = make({"d": [("they", "help", "Bob"), ("they", "arrest", "Ann")]})
    assert {label.get_text() for label in study.plot.scores().axes[0].get_yticklabels()} == {"Ann", "Bob"}
    assert study.plot.scores("they").axes[0].get_yticklabels()[0].get_text() == "they"


def test_letters_of_other_scripts_are_drawn(make):
    if not any(FT2Font(path).get_char_index(ord("语")) for path in font_manager.findSystemFonts()):
        pytest.skip("needs a Chinese font")
    figure = make({"d": [("Ann", "help", "Bob")]}, {"汉语": ["Ann"]}).plot.scores()
    with warnings.catch_warnings(action="error"):  # Matplotlib warns of each letter that it cannot draw.
        figure.savefig(BytesIO())


def test_a_small_bar_plot_keeps_its_whole_title():
    figure = bar_plot({"a rather long name": 0.5}, {}, r"The scores of the $\notmath$ personas by their verbs")
    figure.set_size_inches(3.5, 3)
    figure.draw_without_rendering()
    [title] = figure.findobj(lambda artist: isinstance(artist, Text) and "personas" in artist.get_text())
    assert all(figure.bbox.contains(*corner) for corner in title.get_window_extent().get_points())


def test_an_empty_figure_is_explained(news):
    with pytest.raises(PowerError, match="no scored events"):
        news.filter("predicate == 'run'").plot.scores()


def test_a_doc_is_marked_and_escaped(nlp):
    html = render(nlp("The officer arrested Maria. <script>"))._repr_html_()
    assert all(part in html for part in (">officer +1<", ">Maria -1<", ">arrest<", "&lt;"))
    assert "<script>" not in html
