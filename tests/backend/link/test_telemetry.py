import socket
from contextlib import closing

import pytest
from pymavlink.dialects.v20 import ardupilotmega as mavlink

from spana.link.telemetry import Aircraft, Listener, Position, Track
from spana_models.errors import InputError
from tests.backend.link.kit import START_S, telemetry
from tests.support.waiting import wait_for


def hear(aircraft, data, arrival_s=0.0):
    for message in mavlink.MAVLink(None).parse_buffer(data):
        aircraft.hear(message, arrival_s)


def track_of(*positions):
    track = Track()
    for position in positions:
        track.add(Position(*position))
    return track


def test_a_position_between_two_fixes_is_interpolated_across_the_antimeridian():
    track = track_of((10, -16.0, 179.9999, 20), (12, -16.0004, -179.9997, 40))
    assert track.at(11) == pytest.approx((11, -16.0002, -179.9999, 30), abs=1e-7)


@pytest.mark.parametrize("time_s", [9, 15, 21])
def test_the_position_is_unknown_outside_the_track_and_in_its_gaps(time_s):
    assert track_of((10, 59, 10, 30), (11, 59, 10, 30), (20, 59, 10, 30)).at(time_s) is None


def test_positions_before_the_first_fix_are_ignored():
    aircraft = Aircraft()
    hear(aircraft, telemetry(1, 0, 0), START_S)
    assert aircraft.track.latest is None


def test_the_station_clock_stamps_positions_as_they_arrive():
    aircraft = Aircraft(system=1)
    hear(aircraft, telemetry(5, -35.36, 149.16, 12.5, battery_percent=64), 1234.5)
    assert (*aircraft.track.latest, aircraft.battery_percent) == pytest.approx((1234.5, -35.36, 149.16, 12.5, 64))


def test_the_gps_clock_survives_a_restart_of_the_aircraft():
    aircraft = Aircraft(gps_clock=True)
    for second, start_s in ((100, START_S), (101, START_S), (3, START_S + 200), (4, START_S + 200)):
        hear(aircraft, telemetry(second, 59, 10, start_s=start_s))
    assert aircraft.track.latest.time_s == START_S + 204


@pytest.mark.parametrize(("chosen", "lat", "other"), [(None, 59, 2), (2, 60, 1)])
def test_only_one_aircraft_is_followed(chosen, lat, other):
    aircraft = Aircraft(chosen)
    hear(aircraft, telemetry(1, 59, 10, system=1), 1)
    hear(aircraft, telemetry(1, 60, 10, system=2), 2)
    assert (aircraft.track.latest.lat, aircraft.other_systems) == (lat, {other})


def test_the_listener_reads_split_and_damaged_telemetry_and_never_answers():
    aircraft = Aircraft()
    with closing(Listener("udpin:127.0.0.1:0", aircraft)) as listener, socket.socket(type=socket.SOCK_DGRAM) as radio:
        data = b"noise" + telemetry(1, 58, 10)[:-1] + b"?" + telemetry(2, 59, 10)
        for part in (data[:-10], data[-10:]):
            radio.sendto(part, ("127.0.0.1", listener.port))
        assert wait_for(lambda: aircraft.track.latest).lat == 59
        radio.settimeout(0.2)
        with pytest.raises(TimeoutError):
            radio.recv(1000)


@pytest.mark.parametrize("address", ["/dev/ttyUSB0", "tcp:127.0.0.1:5760", "udpout:127.0.0.1:14550", "99999"])
def test_anything_but_a_udp_port_to_listen_on_is_refused(address):
    with pytest.raises(InputError, match="Give a UDP port"):
        Listener(address, Aircraft())


def test_a_port_in_use_is_named():
    with closing(Listener("0", Aircraft())) as first, pytest.raises(InputError, match=f"{first.port}.*in use"):
        Listener(str(first.port), Aircraft())
