import pytest
from typer.testing import CliRunner

from spana.cli import app
from spana_models.errors import InputError


@pytest.mark.parametrize(
    "command",
    [
        "convert d.json -o d.json",
        "locate log.json -o log.json",
        "categories --table table.csv -o table.csv",
        "plan air sectors.geojson --start 58,15 -o sectors.geojson",
        "plan air map.tif --start 58,15 --avoid zones.kmz -o zones.kmz",
        "plan air map.tif --start 58,15 --within wood.kml -o wood.kml",
        "plan streets town.osm --start 58,15 --targets places.json -o places.json",
    ],
)
def test_no_command_writes_over_its_input(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="would be overwritten"):
        CliRunner().invoke(app, command, catch_exceptions=False)


@pytest.mark.parametrize(("name", "cause"), [("town.png", "ends in .osm"), ("missing/town.osm", "no folder")])
def test_a_bad_name_for_a_map_is_refused_before_the_download(name, cause, tmp_path, monkeypatch):
    monkeypatch.setattr("spana.formats.osm.download.download_osm", lambda *_, **__: pytest.fail("downloaded"))
    with pytest.raises(InputError, match=cause):
        CliRunner().invoke(app, ["download-map", "--start=58,15", f"--out={tmp_path / name}"], catch_exceptions=False)
