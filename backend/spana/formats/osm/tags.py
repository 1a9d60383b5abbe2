"""Which OpenStreetMap tags matter to a search, and the layer that each belongs to."""

from spana_models.landscape.model import Layer, Tags, is_tunnel

_MODES = ("foot", "bicycle", "vehicle", "motor_vehicle", "motorcar")
WAY_KEYS = frozenset(
    {"highway", "name", "ref", "access", "oneway", "junction", "cycleway", "motorroad", "tunnel", "bridge", "location"}
    | {*_MODES, *(f"oneway:{mode}" for mode in _MODES)}
)
BARRIER_KEYS = frozenset({"barrier", "access", "locked", *_MODES})
LINE_LAYERS = ("railway", "waterway", "power")

_VALUES: list[tuple[Layer, str, str]] = [
    ("water", "natural", "water sea"),
    ("water", "landuse", "reservoir basin"),
    ("water", "waterway", "riverbank dock"),
    ("water", "leisure", "swimming_pool"),
    ("waterway", "waterway", "river canal stream ditch drain"),
    ("waterway", "natural", "coastline shoreline"),
    ("railway", "railway", "rail light_rail narrow_gauge subway tram funicular preserved"),
    ("power", "power", "line minor_line"),
    ("forest", "landuse", "forest"),
    ("forest", "natural", "wood scrub"),
    ("open", "natural", "grassland heath fell wetland beach sand bare_rock scree glacier"),
    ("open", "landuse", "farmland meadow grass orchard vineyard allotments cemetery recreation_ground quarry"),
    ("open", "leisure", "park pitch golf_course playground"),
    ("built_up", "landuse", "residential commercial industrial retail farmyard"),
]
LAYER_OF_TAG = {(key, value): layer for layer, key, values in _VALUES for value in values.split()}
FEATURE_KEYS = ("building", *dict.fromkeys(key for key, _ in LAYER_OF_TAG))


def classify(tags: Tags) -> tuple[Layer, str] | None:
    """The layer and kind of a feature, or None if it is underground or of no use to a search."""
    if is_tunnel(tags):
        return None
    if tags.get("building", "no") != "no":
        return "building", tags["building"]
    return next(((LAYER_OF_TAG[tag], tag[1]) for tag in sorted(tags.items()) if tag in LAYER_OF_TAG), None)


def tag_for(layer: Layer, kind: str) -> tuple[str, str]:
    """The tag that `classify` reads as this layer and kind."""
    if layer == "building":
        return layer, kind
    return next(tag for tag, its_layer in LAYER_OF_TAG.items() if (its_layer, tag[1]) == (layer, kind))
