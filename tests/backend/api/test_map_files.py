from tests.support.incident import answer


def upload_tiles(incident, content):
    incident.done(answer(incident.upload("/map-files", "map.pmtiles", b"PMTiles\x03" + content, role="tiles")))


def tile_bytes(incident, span):
    return incident.request("GET", "/tiles.pmtiles", headers={"Range": f"bytes={span}"})


def test_tiles_are_served_by_range(incident):
    upload_tiles(incident, b"abcdef")
    response = tile_bytes(incident, "8-99")
    assert (response.content, response.headers["content-range"]) == (b"abcdef", "bytes 8-13/14")
    assert [tile_bytes(incident, span).content for span in ("9-10", "50-99")] == [b"bc", b""]


def test_the_last_upload_is_in_use_after_a_removal_is_undone(incident):
    upload_tiles(incident, b"A")
    incident.retract(incident.get()["revision"])
    removal = incident.get()["revision"]
    upload_tiles(incident, b"B")
    incident.retract(removal)
    upload_tiles(incident, b"C")
    assert tile_bytes(incident, "8-8").content == b"C"
