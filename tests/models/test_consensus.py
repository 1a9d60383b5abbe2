import pytest
from hypothesis import given
from hypothesis import strategies as st

from spana_models.consensus import Method, Sheet, check_sheet, take_consensus
from spana_models.errors import InputError


def consensus(method, *rows):
    """Each row is one assessor's ratings, with ROW last."""
    sectors = [f"S{number}" for number in range(1, len(rows[0]))]
    sheets = [Sheet(f"P{n}", dict(zip(sectors, row[:-1], strict=True)), row[-1]) for n, row in enumerate(rows)]
    return take_consensus(sheets, sectors, method)


def percentages(result):
    return [100 * poa for poa in result.poa.values()]


def test_oconnor_letters_give_the_figures_of_win_casie():
    result = consensus(Method.OCONNOR, [*"AIDF", 30], [*"IFDA", 20], [*"CEAG", 15])
    assert percentages(result) == pytest.approx([20.69, 11.81, 27.40, 18.44, 21.67], abs=0.005)


def test_swedish_sheets_are_averaged_not_pooled():
    result = consensus(Method.SWEDISH, [9, 5, 1, 1], [6, 7, 8, 3])
    assert percentages(result) == pytest.approx([40.625, 30.208, 19.792, 9.375], abs=0.0005)
    assert result.by_assessor["P0"]["S1"] == 9 / 16
    assert result.rank == {"S1": 1, "S2": 2, "S3": 3}


def test_points_and_free_scores_are_shares():
    assert percentages(consensus(Method.POINTS, [60, 30, 10], [40, 40, 20])) == pytest.approx([50, 35, 15])
    assert percentages(consensus(Method.PROPORTIONAL, [600, 300, 100], [2, 2, 1])) == pytest.approx([50, 35, 15])


@pytest.mark.parametrize("count", [4, 30])
def test_row_as_a_percentage_does_not_shrink_as_sectors_are_added(count):
    ratings = {f"S{number}": 5 for number in range(count)}
    assert take_consensus([Sheet("Anna", ratings, 20, row_is_percent=True)], [*ratings]).poa["ROW"] == pytest.approx(
        0.2
    )


def test_disagreement_is_found_where_sheets_differ():
    result = consensus(Method.SWEDISH, [9, 1, 5, 1], [1, 9, 5, 1])
    assert (result.disputed, result.agreement) == (["S1", "S2"], 0.5)
    assert result.spread == {"S1": 0.5, "S2": 0.5, "S3": 0, "ROW": 0}
    alike = consensus(Method.SWEDISH, [2, 4, 1], [4, 8, 2])
    assert (alike.disputed, alike.agreement) == ([], pytest.approx(1))


@given(st.lists(st.lists(st.integers(1, 9), min_size=5, max_size=5), min_size=1, max_size=6))
def test_poa_sums_to_one_and_rules_nothing_out(rows):
    poa = consensus(Method.SWEDISH, *rows).poa.values()
    assert sum(poa) == pytest.approx(1)
    assert min(poa) > 0


@pytest.mark.parametrize(
    ("method", "ratings", "row", "message"),
    [
        (Method.SWEDISH, {"A": 0, "B": 5}, 1, "Anna rated A 0. Give a number from 1 to 9"),
        (Method.SWEDISH, {"A": float("nan"), "B": 5}, 1, "from 1 to 9"),
        (Method.SWEDISH, {"A": 5}, 1, "has not rated B"),
        (Method.SWEDISH, {"A": 5, "B": 5, "C": 5}, 1, "no such sector"),
        (Method.OCONNOR, {"A": "J", "B": "A"}, 10, "a letter from A"),
        (Method.OCONNOR, {"A": "A", "B": "A"}, 100, "less than 100"),
        (Method.POINTS, {"A": 50, "B": 30}, 10, "gave 90 points"),
        (Method.POINTS, {"A": 90, "B": 0}, 10, "above zero"),
        (Method.PROPORTIONAL, {"A": float("inf"), "B": 1}, 1, "above zero"),
    ],
)
def test_a_faulty_sheet_is_refused(method, ratings, row, message):
    with pytest.raises(InputError, match=message):
        check_sheet(Sheet("Anna", ratings, row), ["A", "B"], method)
