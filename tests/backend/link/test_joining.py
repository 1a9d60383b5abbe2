import pytest

from spana.link.joining import Joiner
from spana.link.packets import Packet, Phone, devices_heard
from spana.link.telemetry import Position, Track
from spana_models.errors import InputError
from tests.backend.link.kit import PHONE, START_S, STRANGER


def fly(track, seconds):
    for second in seconds:
        track.add(Position(START_S + second, 59 + second * 1e-4, 10, 30))
    return track


def packets(*rows):
    return [Packet(START_S + second, *rest) for second, *rest in rows]


def brief(rows):
    return [(round(row.time.timestamp() - START_S, 3), row.rss_dbm) for row in rows]


def joiner_over(seconds, phone=None):
    return Joiner(phone or Phone({PHONE}), fly(Track(), seconds))


def test_the_phone_is_placed_and_everyone_else_is_silence():
    rows = joiner_over(range(10)).join(packets((1.0, -40, STRANGER), (2.25, -70, PHONE), (4.1, -41, STRANGER)))
    assert brief(rows) == [(1.5, None), (2.25, -70), (3.5, None)]
    assert rows[1].lat == pytest.approx(59.000225, abs=1e-9)


def test_packets_wait_for_the_telemetry_and_the_order_makes_no_difference():
    heard = packets((1.0,), (3.5, -70, PHONE), (6.2, -75, PHONE), (8.0,))
    track = Track()
    joiner = Joiner(Phone({PHONE}), track)
    rows = joiner.join(heard[::-1])
    for second in range(10):
        fly(track, [second])
        rows += joiner.join([])
    assert rows == joiner_over(range(10)).join(heard)
    assert len(rows) == 7


def test_a_receiver_that_was_off_reports_no_silence():
    assert brief(joiner_over(range(100)).join(packets((1.0,), (2.0,), (90.0,), (91.0,)))) == [(1.5, None), (90.5, None)]


def test_a_packet_of_unknown_strength_is_neither_a_reading_nor_silence():
    assert brief(joiner_over(range(10)).join(packets((1.0,), (2.5, None, PHONE), (4.0,)))) == [(1.5, None), (3.5, None)]


def test_packets_heard_with_no_telemetry_are_counted_and_not_guessed_at():
    joiner = joiner_over([0, 1, 20, 21])
    assert joiner.join(packets((-500.0, -70, PHONE), (5.0,), (10.0, -70, PHONE), (15.0,))) == []
    assert joiner.unplaced == 1


def test_one_row_from_the_far_future_does_not_hold_up_the_rest():
    joiner = joiner_over(range(10))
    joiner.join(packets((1e9, -70, PHONE)))
    assert brief(joiner.join(packets((1.0,), (2.0,)))) == [(1.5, None)]


def test_a_phone_named_by_its_network_is_followed_through_changes_of_address():
    joiner = joiner_over(range(10), Phone.named([], ["Hytta på fjellet"]))
    heard = packets(
        (1.1, -70, PHONE, "Hytta på fjellet"),
        (1.2, -71, PHONE),
        (1.3, -50, STRANGER, "Cafe"),
        (1.4, -72, "02:00:00:00:00:01", "Hytta på fjellet"),
    )
    assert brief(joiner.join(heard)) == [(1.1, -70), (1.2, -71), (1.4, -72)]


@pytest.mark.parametrize("text", ["3c:28:6d:12:ab:9f", "3C-28-6D-12-AB-9F", "3c28.6d12.ab9f", " 3C286D12AB9F "])
def test_an_address_may_be_written_in_any_common_way(text):
    assert Phone.named([text], []).addresses == {PHONE}


@pytest.mark.parametrize(("addresses", "networks"), [(["3C:28:6D"], []), ([], [" "])])
def test_a_name_that_could_match_other_devices_is_refused(addresses, networks):
    with pytest.raises(InputError):
        Phone.named(addresses, networks)


def test_devices_are_listed_by_how_often_they_were_heard():
    first, second = devices_heard(packets((1, -50, STRANGER), (2, -80, PHONE, "Home"), (3, -70, PHONE), (4,)))
    assert (first.address, first.packets, first.loudest_dbm, first.networks) == (PHONE, 2, -70, {"Home"})
    assert (first.randomised, second.randomised) == (False, True)
