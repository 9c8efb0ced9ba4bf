import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from urdutc import Document
from urdutc.batch.months import month_of, month_of_document, settled


def months(*dates):
    found = list(map(month_of, dates))
    chosen, is_guess = settled(filter(None, found))
    return list(map(chosen.get, found)), is_guess


@given(
    st.dates(datetime.date(1900, 1, 1), datetime.date(2100, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d 10:00", "%Y%m%d", "%d.%m.%Y", "%a, %d %b %Y 02:00:00 +0500", "%B %d, %Y"]),
)
def test_usual_ways_to_write_a_date(date, pattern):
    assert months(date.strftime(pattern), date)[0] == [date.strftime("%Y-%m")] * 2


@pytest.mark.parametrize(
    "date",
    [
        "۵ مئی ۲۰۲۴",
        "اتوار 5 مئي 2024ء",
        "۲۰۲۴-۰۵-۰۵",
        "05-May-2024",
        20240505,
        "05-May-24",
        "5 May 24 10:30",
        1714910400,
        "1714910400000",
        1714910400.25,
        "20240505120000",
        "اتوار 2024-05-05",
        "5 May 2024-10:30",
        "2024-05-05 10.30.15.1234",
    ],
)
def test_urdu_and_other_dates(date):
    assert month_of(date) == "2024-05"


@pytest.mark.parametrize(
    "date",
    [
        None,
        "",
        "soon",
        "10:30",
        "5 May 10:30",
        "May-24",
        "2024",
        "2024-13-01",
        "31/31/2024",
        45000,
        1.5,
        ["2024-01-01"],
    ],
)
def test_what_is_no_date(date):
    assert month_of(date) is None


@pytest.mark.parametrize(
    "date", ["Monday, 25/03/2024", "پیر 25/03/2024", "10:30 25.03.2024", "25-03-2024-10:30", "25/03/24"]
)
def test_words_or_a_time_beside_the_figures(date):
    assert months(date)[0] == ["2024-03"]


def test_plain_dates_decide_for_doubtful_ones():
    assert months("05/03/2024", "25/03/2024") == (["2024-03", "2024-03"], False)
    assert months("05/03/2024", "03/25/2024") == (["2024-05", "2024-03"], False)
    assert months("05/03/2024", "2024-01-01") == (["2024-03", "2024-01"], True)


@pytest.mark.parametrize("name", ["published_at", "post_date", "Time", "تاریخ اشاعت", "article.datePublished"])
def test_ordinary_date_columns_are_found(name):
    assert (
        month_of_document(Document(1, "", meta={"time": "10:30", "updated": "2020-01-01", name: "2024-05-05"}), None)
        == "2024-05"
    )


def test_a_column_that_was_named_is_the_only_one():
    document = Document(1, "", meta={"date": "2020-01-01"}, row={"Published": "2020-01-01", "Sent On": "2024-05-05"})
    assert [month_of_document(document, name) for name in (None, "sent_on", "x")] == ["2020-01", "2024-05", None]
