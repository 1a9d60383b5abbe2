import pytest

from spana.formats.categories import read_categories, write_categories
from spana_models.errors import InputError
from spana_models.lost_person import default_table, rings

HEADER = "category,terrain,q25_km,q50_km,q75_km,q95_km,behaviour\n"


def test_the_built_in_table_comes_back_from_its_file_with_its_credit():
    assert read_categories(write_categories(default_table()), "table.csv") == default_table()
    assert "Koester" in default_table().credit


def test_a_teams_own_table_replaces_the_figures():
    table = read_categories("Category;Terrain;25%;50%;75%;95%\nBärplockare;Fjäll;0,4;1,5;3;9\n".encode(), "ours.csv")
    assert rings("bärplockare", "fjäll", table).quantiles_m == (400, 1500, 3000, 9000)
    assert (table.categories, table.credit) == (["bärplockare", "unknown"], "ours.csv")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("", "no "),
        ("a,flat,1,2,3,4,\na,flat,1,2,3,5,\n", "twice"),
        ("a,flat,3,2,1,4,\n", "rising"),
        ("a,flat,1,2,3,4,swimmer\n", "behaviour"),
        ("a,flat,1,2,3,4,hiker\na,hill,1,2,3,4,child\n", "differs"),
        ("a,,1,2,3,4,\n", "terrain"),
    ],
)
def test_a_faulty_table_is_refused_with_the_cause(rows, cause):
    with pytest.raises(InputError, match=cause):
        read_categories((HEADER + rows).encode(), "ours.csv")
