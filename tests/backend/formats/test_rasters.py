import numpy as np
import pytest
import rasterio
from pyproj import Transformer
from rasterio.io import MemoryFile
from rasterio.transform import Affine
from scipy.ndimage import map_coordinates

from spana.formats.rasters import read_elevation, read_probability, write_geotiff
from spana.geo.frame import Frame
from spana_models.air.heights import ground_m
from spana_models.errors import InputError
from spana_models.grid import Grid, Raster

HERE = Frame(58.36, 15.63)
AROUND_M = (-300, -300, 300, 300)


def geotiff(values, frame=HERE, crs="EPSG:32633", cell=30.0, **profile):
    """A north-up file with the frame's origin at its middle."""
    x, y = Transformer.from_crs(4326, crs, always_xy=True).transform(frame.lon, frame.lat)
    bands = np.reshape(values, (-1, *values.shape[-2:]))
    count, height, width = bands.shape
    transform = Affine(cell, 0, x - cell * width / 2, 0, -cell, y + cell * height / 2)
    with MemoryFile() as memory:
        with memory.open("GTiff", width, height, count, crs, transform, bands.dtype, **profile) as dataset:
            dataset.write(bands)
        return "map.tif", memory.read()


def pixels_under(source, frame, xy_m):
    with MemoryFile(source[1]) as memory, memory.open() as dataset:
        x, y = Transformer.from_crs(frame.crs, dataset.crs.to_wkt(), always_xy=True).transform(*xy_m.T)
        if dataset.crs.is_geographic and frame.lon > 179:
            x %= 360
        return rasterio.transform.rowcol(dataset.transform, x, y)


@pytest.mark.parametrize(
    ("frame", "crs", "cell"),
    [
        (HERE, "EPSG:32633", 30),
        (Frame(70.0, 23.9), "EPSG:32633", 30),
        (Frame(-43.5, 172.4), "EPSG:3857", 40),
        (Frame(39.6, -105.9), "EPSG:2232", 100),
        (Frame(-16.8, 179.999), "EPSG:4326", 0.0003),
    ],
)
def test_each_cell_keeps_its_mass_on_its_own_ground(frame, crs, cell):
    values = np.random.default_rng(0).random((20, 30)) ** 8 / 600
    source = geotiff(values, frame, crs, cell)
    raster = read_probability(source, frame)
    held = raster.values.ravel() > 0
    back = np.zeros_like(values)
    np.add.at(back, tuple(pixels_under(source, frame, raster.grid.centres_m()[held])), raster.values.ravel()[held])
    assert raster.values.sum() == pytest.approx(values.sum())
    assert np.abs(back - values).sum() < 1e-3 * values.sum()


def test_coarser_cells_keep_the_mass_and_no_data_counts_as_none():
    values = np.ones((40, 40), dtype="float32")
    values[0], values[1] = -9999, np.nan
    raster = read_probability(geotiff(values, cell=0.25, nodata=-9999), HERE)
    assert raster.grid.cell_m == 1
    assert raster.values.sum() == pytest.approx(38 * 40)


def test_written_geotiff_reads_back_the_same(tmp_path):
    raster = Raster(Grid(-90.0, 30.0, 30.0, 4, 5), np.arange(1, 21).reshape(4, 5) / 256)
    (tmp_path / "out.tif").write_bytes(write_geotiff(raster, HERE, {"category": "hiker"}))
    with rasterio.open(tmp_path / "out.tif") as dataset:
        assert dataset.crs.is_projected
        assert dataset.tags()["category"] == "hiker"
    back = read_probability(tmp_path / "out.tif", HERE)
    assert raster.grid.histogram(back.grid.centres_m(), back.values.ravel()) == pytest.approx(raster.values)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (geotiff(np.zeros((3, 3))), "zero probability"),
        (geotiff(-np.ones((3, 3))), "negative"),
        (geotiff(np.ones((3, 3, 3), "uint8")), "like a picture"),
        (geotiff(np.ones((3, 3)), Frame(15.63, 18.36)), "latitude comes first"),
        (geotiff(np.zeros((4100, 4100), "uint8"), compress="deflate"), "limit is 16 million"),
        (("map.tif", geotiff(np.ones((90, 90)))[1][:9000]), "cut short"),
        (("map.tif", b""), "empty"),
        (("map.tif", b"sector,poa\n"), "not a GeoTIFF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_probability_files_are_refused_by_name(source, cause):
    with pytest.raises(InputError, match=f"map.tif.*{cause}"):
        read_probability(source, HERE)


def test_file_cannot_point_at_another_file(tmp_path):
    (tmp_path / "other.tif").write_bytes(geotiff(np.ones((3, 3)))[1])
    pointer = f"""<VRTDataset rasterXSize="3" rasterYSize="3"><VRTRasterBand dataType="Float64" band="1"><SimpleSource>
        <SourceFilename>{tmp_path}/other.tif</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>"""
    for name in ("map.vrt", "map.tif", "N58E015.hgt"):
        with pytest.raises(InputError, match="not a GeoTIFF"):
            read_elevation([(name, pointer.encode())], HERE, AROUND_M)


def tile(name, values):
    return name, np.broadcast_to(values, (1201, 1201)).astype(">i2").tobytes()


def test_srtm_tiles_are_placed_by_name_and_joined_across_the_antimeridian():
    frame = Frame(-16.5, 180.0)
    rising_north = np.arange(1200, -1, -1)[:, None]
    tiles = [tile("s17e179 (1).HGT", rising_north), tile("S17W180.SRTMGL3.hgt", rising_north)]
    elevation = read_elevation(tiles, frame, AROUND_M)
    assert not np.isnan(elevation.values).any()
    assert ground_m(elevation, [[-250, 0], [250, 0], [0, 184.4]]) == pytest.approx([600, 600, 602], abs=0.05)
    assert np.isnan(ground_m(read_elevation(tiles[:1], frame, AROUND_M), [250, 0]))


def test_voids_are_unknown_until_a_second_file_fills_them():
    values = np.full((40, 40), 200, "int16")
    values[19:21, 19:21] = -32768
    assert np.isnan(ground_m(read_elevation([geotiff(values)], HERE, AROUND_M), [0, 0]))
    filled = read_elevation([geotiff(values), geotiff(np.full((40, 40), 205.0))], HERE, AROUND_M)
    assert ground_m(filled, [[0, 0], [200, 0]]).tolist() == [205, 200]


def test_fine_file_keeps_its_highest_points():
    values = np.full((700, 700), 100, "float32")
    values[351, 352] = 140
    assert np.nanmax(read_elevation([geotiff(values, cell=1)], HERE, AROUND_M).values) == 140


def test_elevation_in_feet_becomes_metres():
    frame = Frame(39.6, -105.9)
    source = geotiff(np.full((40, 40), 10000.0), frame, "EPSG:2232+6360", 100)
    assert ground_m(read_elevation([source], frame, AROUND_M), [0, 0]) == pytest.approx(3048, abs=0.1)


@pytest.mark.parametrize(
    ("name", "cause"), [("N42E001.hgt", "such as the SRTM tile N58E015.hgt"), ("hills.hgt", "lost its position")]
)
def test_wrong_tile_says_which_is_needed(name, cause):
    with pytest.raises(InputError, match=cause):
        read_elevation([tile(name, 5)], HERE, AROUND_M)


def test_real_mountains_survive_resampling(real_data):
    frame, path = Frame(42.55, 1.55), real_data / "dem" / "N42E001.hgt"
    points_m = np.random.default_rng(0).uniform(-2000, 2000, (5000, 2))
    lon, lat = frame.to_degrees(points_m).T
    posts = np.fromfile(path, ">i2").reshape(1201, 1201).astype(float)
    truth_m = map_coordinates(posts, [(43 - lat) * 1200, (lon - 1) * 1200], order=1)
    error_m = ground_m(read_elevation([path], frame, (-2000, -2000, 2000, 2000)), points_m) - truth_m
    assert np.abs(error_m).max() < 2.5
