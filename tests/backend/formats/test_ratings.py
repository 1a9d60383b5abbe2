import io
import json

import openpyxl
import pytest

from spana.formats.ratings import read_ratings
from spana_models.consensus import Method, take_consensus
from spana_models.errors import InputError

CLEAN = "sector,Anna,Bo\nA,9,6\nB,5,7\nSjön,1,8\nROW,1,3\n"
POA = {"A": 0.40625, "B": 0.30208, "Sjön": 0.19792, "ROW": 0.09375}


def poa(text, method=None, **options):
    ratings = read_ratings(text if isinstance(text, bytes) else text.encode(), "r.csv", method, **options)
    return take_consensus(ratings.sheets, ratings.sectors, ratings.method).poa


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "Search 12;;\n;;\nSEKTOR ;Anna;Bo\nA;9,0;6\n;;\nB;5;7\nSjo\u0308n;1;8\nRest of the world;1;3\nSumma;16;24\n",
        "Bo,Anna,Sector\n3,1,row\n6,9,A\n7,5,B\n8,1,Sjön\n",
    ],
)
def test_ratings_give_the_same_poa_however_they_were_saved(text):
    assert poa(text) == pytest.approx(POA, abs=1e-5)


def test_columns_that_are_not_ratings_are_left_out_and_named():
    text = ",sector,Anna,Bo,Cem,Mean,Terrain\n1,A,9,6,,7.5,bog\n2,B,5,7,,6,\n3,Sjön,1,8,,4.5,lake\n4,ROW,1,3,,2,\n"
    assert poa(text) == pytest.approx(POA, abs=1e-5)
    assert read_ratings(text.encode(), "r.csv").ignored == ["column 1", "Cem", "Mean", "Terrain"]


@pytest.mark.parametrize("heading", ["Average rating", "Yta (ha)", "Areal", "Priority", "prio_2", "Area km²"])
def test_a_heading_is_known_by_its_first_word(heading):
    ratings = read_ratings(f"sector,Summer,No 2,{heading}\nA,9,6,2\nROW,1,3,1\n".encode(), "r.csv")
    assert ([sheet.assessor for sheet in ratings.sheets], ratings.ignored) == (["Summer", "No 2"], [heading])


def test_row_can_be_a_percentage_in_its_cell_its_label_or_by_option():
    expected = pytest.approx({"A": 0.6, "B": 0.2, "ROW": 0.2})
    assert poa("sector,Anna\nA,9\nB,3\nROW,20 %") == expected
    assert poa("sector,Anna\nA,9\nB,3\nROW (%),20") == expected
    assert poa("sector,Anna\nA,9\nB,3\nROW,20", row_is_percent=True) == expected


def test_letters_and_points_are_known_by_sight_and_free_scores_by_option():
    expected = pytest.approx({"A": 0.6, "B": 0.2, "ROW": 0.2})
    assert poa("sector,Anna\nA,c\nB,E\nROW,20") == expected
    assert poa("sector,Anna\nA,60\nB,20\nROW,20") == expected
    assert poa("sector,Anna\nA,300\nB,100\nROW,100", Method.PROPORTIONAL) == expected


def test_a_workbook_is_read_with_its_percentages():
    workbook, data = openpyxl.Workbook(), io.BytesIO()
    for row in [["Search 12"], [], ["Sector", "Åsa"], [1, 9], ["Sjön", 3], ["ROW", 0.2]]:
        workbook.active.append(row)
    workbook.active["B6"].number_format = "0%"
    workbook.save(data)
    assert poa(data.getvalue()) == pytest.approx({"1": 0.6, "Sjön": 0.2, "ROW": 0.2})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("5,7", "5,12"), "line 3: Bo rated B 12. Give a number from 1 to 9"),
        (CLEAN.replace("5,7", "5,"), "line 3: Bo has not rated B"),
        (CLEAN.replace("ROW,1,3", "ROW,1,"), "line 5, column Bo: the empty cell must rate ROW"),
        (CLEAN.replace("ROW,1,3", "ROW,1,30"), "or a percentage such as 15%"),
        (CLEAN.replace("ROW", "C"), "no ROW row"),
        (CLEAN + "A,1,1", "line 6.*'A' is on line 2 too"),
        (CLEAN + "M,,", "has not rated M"),
        (CLEAN.replace("Bo", "Anna"), "two columns are called 'Anna'"),
        ("sector\nA\nROW", "has no ratings"),
        ("sector,Anna\nROW,5", "no sectors"),
        ("sector,Anna\nA,A\nB,C\nROW,0.3", "could be 0.3% or 30%"),
    ],
)
def test_a_faulty_table_is_refused_with_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        poa(text)


def test_the_command_prints_json_or_a_table(spana, tmp_path):
    path = tmp_path / "ratings.csv"
    path.write_text(CLEAN.replace("B,", "[red]B,"), encoding="utf-8")
    assert json.loads(spana("consensus", path, "--json").stdout)["poa"]["A"] == pytest.approx(0.40625)
    table = spana("consensus", path).stdout
    assert all(text in table for text in ("40.6%", "[red]B", "assessors disagree", "1 to 9"))


def test_a_heading_in_a_workbook_may_hold_a_line_break():
    workbook, data = openpyxl.Workbook(), io.BytesIO()
    for row in [["Sector", "Anna\nBerg", "Bo"], ["A", 9, 6], ["ROW", 1, 3]]:
        workbook.active.append(row)
    workbook.save(data)
    assert [sheet.assessor for sheet in read_ratings(data.getvalue(), "r.xlsx").sheets] == ["Anna Berg", "Bo"]
