from datetime import datetime

import pytest

from spacy_power import PowerError

JANUARY, FEBRUARY = datetime(2031, 1, 2), datetime(2031, 2, 13)


@pytest.fixture
def column(read):
    def column(cells, name="x", **settings):
        corpus = read([{"text": "She left.", name: cell} for cell in cells], **settings)
        return [document.metadata[name] for document in corpus.documents], " ".join(corpus.notes)

    return column


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1", " 2 ", "", "N/A", 3.0], [1, 2, None, None, 3]),
        (["1", "−2.5", "1e3"], [1.0, -2.5, 1000.0]),
        (["TRUE", "false"], [True, False]),
        (["007", "8"], ["007", "8"]),
        (["1234567890123456789"], ["1234567890123456789"]),
        (["NA", "EU"], ["NA", "EU"]),
        ([["a", "b"]], ['["a", "b"]']),
        (["2031-01-02", "2031/2/13"], [JANUARY, FEBRUARY]),
        (["02/01/2031", "13/02/2031"], [JANUARY, FEBRUARY]),
        (["1/2/2031", "2/13/2031"], [JANUARY, FEBRUARY]),
        (["02.01.2031"], [JANUARY]),
        (["Thu, 2 Jan 2031 00:00:00 -0500 (EST)", "13 Feb 2031 00:00 GMT"], [JANUARY, FEBRUARY]),
        (["Thu Jan 02 00:00:00 +0000 2031", "Thu Feb 13 00:00:00 2031"], [JANUARY, FEBRUARY]),
        (["1925078400"], [1925078400]),
        (["1.50", "2", "2.0"], [1.5, 2.0, 2.0]),
        (["January 2nd, 2031", "Thu, 13 Feb 2031"], [JANUARY, FEBRUARY]),
        (["2031-01-02T23:30:00-05:00"], [datetime(2031, 1, 2, 23, 30)]),
    ],
)
def test_a_column_gets_the_first_type_that_reads_all_of_it(column, cells, values):
    found, notes = column(cells)
    assert [(value, type(value)) for value in found] == [(value, type(value)) for value in values]
    assert not notes


@pytest.mark.parametrize(
    ("cells", "values", "note"),
    [
        (["01/02/2031"], ["01/02/2031"], "--dates day-first"),
        (["1", "1,200"], ["1", "1,200"], "because of '1,200'"),
        (["2031-01-02", "soon"], ["2031-01-02", "soon"], "because of 'soon'"),
        (["1.200", "3"], [1.2, 3.0], "read as a decimal point"),
        (["1925078400", "1928707200000"], [JANUARY, FEBRUARY], "times since 1970"),
        (["-631152000000"], [datetime(1950, 1, 1)], "times since 1970"),
        (["1/2/31", "12/31/69"], [JANUARY, datetime(1969, 12, 31)], "1969 to 2068"),
        (["47857"], [47857], "a spreadsheet's dates"),
        (["Voice", "Post", "VOICE"], ["Voice", "Post", "VOICE"], "'Voice' and 'VOICE' count as two"),
    ],
)
def test_doubts_are_reported(column, cells, values, note):
    found, notes = column(cells, "date")
    assert found == values
    assert note in notes


def test_the_order_of_dates_can_be_given(column):
    assert column(["02/01/2031"], dates="day-first") == ([JANUARY], "")
    assert column(["01/02/2031"], dates="month-first") == ([JANUARY], "")
    with pytest.raises(PowerError, match="'day-first' or 'month-first'"):
        column(["01/02/2031"], dates="dmy")
