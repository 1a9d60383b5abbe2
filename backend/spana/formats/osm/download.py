"""Fetches the map of an area from an Overpass server, through osmnx, as a file for the one reader."""

import threading
import time
from collections import OrderedDict
from math import cos, floor, radians
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from osmium.osm import mutable

from spana.formats.osm.tags import LAYER_OF_TAG
from spana.formats.osm.write import osm_writer
from spana.geo.longitudes import wrapped_lon
from spana.hosts import is_loopback
from spana_models.errors import InputError
from spana_models.grid import Bounds
from spana_models.progress import Progress, unwatched

OVERPASS_URL = "https://overpass-api.de/api"
MAX_RADIUS_M = 15_000.0
_USER_AGENT = "Spana (missing-person search planning)"
_TILE_DEGREES = 0.02
_METRES_PER_DEGREE = 110_500.0
_MOST_TRIES = 3
_UPLOAD_INSTEAD = "You can give an OSM extract instead."
_one_at_a_time = threading.Lock()


def download_osm(
    lat: float,
    lon: float,
    radius_m: float,
    path: Path,
    *,
    offline: bool,
    url: str = OVERPASS_URL,
    progress: Progress = unwatched,
) -> None:
    """Save all that a search needs within `radius_m` of a point, in one request.

    If `offline`, only a server on this machine is asked.
    """
    if not 0 < radius_m <= MAX_RADIUS_M:
        raise InputError(f"A download reaches {MAX_RADIUS_M / 1000:g} km at most. For more, give an OSM extract.")
    if offline and not is_loopback(urlsplit(url).hostname):
        raise InputError(f"Spana is set to work offline (SPANA_OFFLINE), so it downloads no map. {_UPLOAD_INSTEAD}")
    with _one_at_a_time:
        answer = _ask(
            url.removesuffix("/").removesuffix("/interpreter"), _query(query_box(lat, lon, radius_m)), progress
        )
    if "error" in answer.get("remark", ""):
        raise InputError(f"The map server gave up part of the way ({answer['remark']}). Try a smaller radius.")
    if not answer.get("elements"):
        raise InputError(f"OpenStreetMap has nothing near {lat:.4f},{lon:.4f}. Check that latitude comes first.")
    progress(0.9, "Saving the map")
    _save(answer["elements"], path)


def query_box(lat: float, lon: float, radius_m: float) -> Bounds:
    """A box that holds the circle, and is the same for every point of a tile some 2 km across.

    The last known point is often someone's home, so the server must not be able to work it out.
    """
    south = floor(lat / _TILE_DEGREES) * _TILE_DEGREES
    margin = radius_m / _METRES_PER_DEGREE
    stretch = 1 / cos(radians(min(abs(south) + _TILE_DEGREES + margin, 89)))
    width = _TILE_DEGREES * stretch
    west = floor(lon / width) * width
    west, east = wrapped_lon(west - margin * stretch), wrapped_lon(west + width + margin * stretch)
    return west, max(south - margin, -90), east, min(south + _TILE_DEGREES + margin, 90)


def _query(box: Bounds) -> str:
    west, south, east, north = box
    values = {key: "|".join(value for its_key, value in LAYER_OF_TAG if its_key == key) for key, _ in LAYER_OF_TAG}
    features = ["[building]", *(f'[{key}~"^({choices})$"]' for key, choices in values.items())]
    parts = ["way[highway]", 'relation[type~"^restriction"]']
    parts += [kind + feature for feature in features for kind in ("way", "relation[type=multipolygon]")]
    # The box is given to each part. As a global setting it would also cut the nodes off the ways that leave it.
    within = f"({south:.4f},{west:.4f},{north:.4f},{east:.4f});"
    return f"[out:json][timeout:180];({within.join(parts)}{within});(._;>;);out;"


def _ask(url: str, query: str, progress: Progress) -> dict[str, Any]:
    """osmnx waits for a free slot, and for 55 s after a 429 or 504. It would retry for ever, so a hook counts."""
    import requests
    from osmnx import _overpass, settings

    refusals = []

    def on_response(response: requests.Response, **_: object) -> None:
        if response.request.method != "POST":
            return
        if response.status_code in (429, 504):
            refusals.append(response.status_code)
            if len(refusals) >= _MOST_TRIES:
                raise InputError(f"The map server is too busy. Try again in some minutes. {_UPLOAD_INSTEAD}")
            progress(0.1, "The map server is busy; trying again in a minute")
        elif response.status_code != 200:
            raise InputError(f"The map server answered {response.status_code} {response.reason}. {_UPLOAD_INSTEAD}")

    settings.overpass_url, settings.use_cache, settings.doh_url_template = url, False, None
    settings.http_user_agent = settings.http_referer = _USER_AGENT
    settings.requests_kwargs = {"hooks": {"response": on_response}, "allow_redirects": False}
    try:
        progress(0.0, "Waiting for the map server")
        # Left to itself, osmnx sleeps for a minute before it notices that there is no network.
        settings.overpass_rate_limit = True
        time.sleep(_overpass._get_overpass_pause(url, default_pause=0))
        settings.overpass_rate_limit = False
        progress(0.1, "Downloading the map")
        return _overpass._overpass_request(OrderedDict(data=query))
    except InputError:
        raise
    except (requests.RequestException, ValueError) as error:
        raise InputError(
            f"No map came from {urlsplit(url).hostname}. Check the connection. {_UPLOAD_INSTEAD}"
        ) from error


def _save(elements: list[dict[str, Any]], path: Path) -> None:
    with osm_writer(path) as writer:
        for element in elements:
            common = {"id": element["id"], "tags": element.get("tags")}
            if element["type"] == "node":
                writer.add_node(mutable.Node(location=(element["lon"], element["lat"]), **common))
            elif element["type"] == "way":
                writer.add_way(mutable.Way(nodes=element["nodes"], **common))
            elif element["type"] == "relation":
                members = [(member["type"][0], member["ref"], member["role"]) for member in element["members"]]
                writer.add_relation(mutable.Relation(members=members, **common))
