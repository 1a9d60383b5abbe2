"""Loading maps beside osmnx, and the quality of proposed sectors: `python -m benchmarks.landscape FOLDER`.

FOLDER holds `osm/` with the extracts named below.
"""

import argparse
import json
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import osmium
import shapely

from spana.formats.osm import basemap, extract_extent, read_landscape
from spana.geo.frame import Frame
from spana_models.landscape import Landscape, generate_town, propose_sectors, street_network

LOADED = ("kotka_small", "monaco", "rural_liechtenstein", "oslo_east", "porto_large")
DIVIDED = {"kotka_small": 1100, "herrenberg_old_town": 1400, "oslo_east": 2500, "rural_liechtenstein": 2500}


def timed[Result](work: Callable[[], Result]) -> tuple[Result, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def frame_of(path: Path) -> Frame:
    lat, lon, _ = extract_extent(path)
    return Frame(lat, lon)


def load(path: Path, frame: Frame) -> tuple[Landscape, int]:
    landscape = read_landscape(path, frame)
    return landscape, len(street_network(landscape, "foot").ends)


def beside_osmnx(folder: Path) -> None:
    """Both read the same XML and end with a simplified graph. Imports are not timed."""
    import osmnx

    path = folder / "oslo_east.osm.pbf"
    frame = frame_of(path)
    with TemporaryDirectory() as scratch:
        xml = Path(scratch) / "oslo_east.osm"
        with osmium.SimpleWriter(str(xml)) as writer:
            osmium.apply(str(path), writer)
        theirs_s = timed(lambda: osmnx.graph_from_xml(xml))[1]
        print(f"osmnx graph_from_xml: {theirs_s:.2f} s")
        for name, file in (("XML", xml), ("PBF", path)):
            ours_s = timed(partial(load, file, frame))[1]
            print(f"Spana, {name}: {ours_s:.2f} s, {theirs_s / ours_s:.1f} times as fast")


def loading(folder: Path) -> None:
    print("| Extract | Edges on foot | Other features | Read and build | Basemap | Basemap size |")
    for path in (folder / f"{name}.osm.pbf" for name in LOADED):
        frame = frame_of(path)
        (landscape, edges), read_s = timed(partial(load, path, frame))
        drawn, drawn_s = timed(partial(basemap, landscape, frame))
        size_mb = len(json.dumps(drawn, separators=(",", ":"))) / 1e6
        counts = f"{edges:,} | {len(landscape.features):,}"
        print(f"| {path.name} | {counts} | {read_s:.2f} s | {drawn_s:.2f} s | {size_mb:.1f} MB |")
    print(f"Generating a 5 km town: {timed(lambda: generate_town(0))[1]:.2f} s")


def share_on_lines(landscape: Landscape, sectors: list[shapely.Polygon], area: shapely.Polygon) -> float:
    """The share of the inner borders' length that lies within 10 m of something to follow."""
    borders = shapely.union_all(shapely.boundary(sectors)).intersection(area.buffer(-1))
    points = shapely.line_interpolate_point(borders, range(0, int(borders.length), 5))
    lines = [*landscape.ways.lines, *landscape.shapes("railway", "waterway", "power")]
    tree = shapely.STRtree([*lines, *shapely.boundary(landscape.shapes("water"))])
    return len(set(tree.query(points, "dwithin", 10)[0])) / len(points)


def dividing(folder: Path) -> None:
    print("| Extract | Area | Sectors | Sizes | Borders on lines | With straight borders | Time |")
    for name, radius_m in DIVIDED.items():
        path, area = folder / f"{name}.osm.pbf", shapely.Point(0, 0).buffer(radius_m)
        landscape = read_landscape(path, frame_of(path), radius_m)
        sectors, seconds = timed(partial(propose_sectors, landscape, area))
        sizes_km2 = shapely.area(sectors) / 1e6
        sizes = f"{sizes_km2.min():.2f} to {sizes_km2.max():.2f} km²"
        ours, straight = (share_on_lines(landscape, each, area) for each in (sectors, propose_sectors(None, area)))
        print(
            f"| {name} | {area.area / 1e6:.1f} km² | {len(sectors)} | {sizes} "
            f"| {ours:.0%} | {straight:.0%} | {seconds:.1f} s |"
        )


def main() -> None:
    parts = {"osmnx": beside_osmnx, "loading": loading, "sectors": dividing}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    for name in [options.only] if options.only else parts:
        parts[name](options.folder / "osm")


if __name__ == "__main__":
    main()
