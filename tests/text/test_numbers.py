import pytest

from neuralplay.errors import InputError
from neuralplay.text.numbers import format_percent, read_count, read_number, split_numbers


@pytest.mark.parametrize(("text", "value"), [(" −0.5 ", -0.5), ("0,125", 0.125), ("1e-3", 0.001), ("2,5", 2.5)])
def test_numbers_as_people_type_them(text, value):
    assert read_number(text) == value


@pytest.mark.parametrize("text", ["", "nan", "inf", "1,000", "one"])
def test_what_is_no_number_or_could_be_two_is_refused(text):
    with pytest.raises(InputError):
        read_number(text)


def test_counts_and_lists():
    assert [read_count(text) for text in ("7", "30,000", "12 samples")] == [7, 30000, 12]
    assert [split_numbers(text) for text in ("(1, 2)", "1,2", "0,5; 2", "1\t\t2")] == [
        ["1", "2"],
        ["1", "2"],
        ["0,5", "2"],
        ["1", "", "2"],
    ]


def test_nearly_all_is_not_all():
    assert [format_percent(share) for share in (0.99999, 1, 0.5)] == ["99.9%", "100%", "50%"]
