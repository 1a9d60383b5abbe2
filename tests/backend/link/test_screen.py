from datetime import UTC, datetime

import pytest

from spana.link.screen import direction, reason
from spana.link.telemetry import Position
from spana.stations.schemas import Advice
from tests.backend.link.kit import START_S


def advice(lat, lon):
    as_of = datetime.fromtimestamp(START_S, UTC)
    return Advice(
        mode="home_in", goto={"lat": lat, "lon": lon}, message="Home\x1b[31m in.", as_of=as_of, pinned_down=False
    )


@pytest.mark.parametrize(
    ("at", "goto", "words"),
    [
        ((70, 20), (70.001, 20), "Fly 112 m N (000° true) to 70.00100, 20.00000."),
        ((0, 179.9995), (0, -179.9995), "Fly 111 m E (090° true)"),
        ((-35, 149), (-35.001, 148.9988), "Fly 156 m SW (225° true)"),
        ((59, 10), (59.00001, 10), "You are at 59.00001, 10.00000"),
    ],
)
def test_the_pilot_gets_a_distance_and_a_bearing(at, goto, words):
    assert direction(advice(*goto), Position(START_S + 1, *at, 30)).startswith(words)


def test_advice_that_the_server_has_not_renewed_is_marked_old():
    assert direction(advice(59, 10), Position(START_S + 90, 59, 11, 30)).startswith("OLD ADVICE, from 90 s ago")


def test_the_servers_words_cannot_restyle_the_terminal():
    assert reason(advice(59, 10)).endswith(": Home in.")
