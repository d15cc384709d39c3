from datetime import date
from decimal import Decimal

from babel.dates import format_date
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from ledgerhand.invoices.values import parse_amount, parse_dates

LOCALES = st.sampled_from("en_GB en_US en_IN fr_FR de_DE de_CH nl_NL es_ES it_IT pt_PT pl_PL".split())
quick = settings(max_examples=500, derandomize=True, database=None, deadline=None)


@quick
@given(st.integers(-(10**10), 10**10), LOCALES)
def test_an_amount_is_read_back_from_any_locale(cents, locale):
    amount = Decimal(cents).scaleb(-2)
    assert parse_amount(format_currency(amount, "EUR", locale=locale)) == amount


@quick
@given(st.dates(date(1995, 1, 1), date(2060, 1, 1)), st.sampled_from(["short", "medium", "long"]), LOCALES)
def test_a_date_is_among_the_meanings_of_how_any_locale_prints_it(day, style, locale):
    assert day in parse_dates(format_date(day, style, locale=locale))


@quick
@given(st.text("0123456789.,-/ '€$()crmayT:\u0663", max_size=30))
def test_any_text_gives_a_finite_amount_or_none_and_at_most_two_dates(text):
    amount = parse_amount(text)
    assert amount is None or amount.is_finite()
    assert len(parse_dates(text)) <= 2
