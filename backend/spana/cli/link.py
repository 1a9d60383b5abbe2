"""`spana link`: the reference ground station."""

from contextlib import ExitStack, closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from spana.cli.terminal import tell
from spana_models.errors import InputError

commands = typer.Typer()


class Clock(StrEnum):
    STATION = "station"
    GPS = "gps"


@commands.command()
def link(
    server: Annotated[str, typer.Argument(help="The Spana server, such as http://192.168.1.20:8000.")],
    mavlink: Annotated[str, typer.Option(help="The UDP address on which telemetry arrives.")] = "127.0.0.1:14445",
    kismet: Annotated[Path | None, typer.Option(help="The .kismet log that Kismet is writing.")] = None,
    csv: Annotated[
        Path | None, typer.Option(help="CSV with rss_dbm and, if known, time, address and network. - reads a pipe.")
    ] = None,
    phone: Annotated[list[str] | None, typer.Option(help="The phone's hardware address. May be repeated.")] = None,
    network: Annotated[
        list[str] | None, typer.Option(help="A network that the phone asks for. May be repeated.")
    ] = None,
    pick: Annotated[bool, typer.Option("--pick", help="Choose the phone from the devices heard.")] = False,
    range_km: Annotated[
        float | None, typer.Option(help="How far a full battery flies, so that advice keeps the way home in hand.")
    ] = None,
    system: Annotated[int | None, typer.Option(min=1, max=255, help="The aircraft's MAVLink system number.")] = None,
    clock: Annotated[Clock, typer.Option(help="Which clock the receiver's times agree with.")] = Clock.STATION,
    queue: Annotated[Path | None, typer.Option(help="The file in which rows wait for the network.")] = None,
    idle_exit_s: Annotated[
        float | None, typer.Option(min=1, help="Stop once telemetry has been quiet this long and all is posted.")
    ] = None,
) -> None:
    """Post a drone's signal readings to a search, and show the pilot where to fly. Sends the aircraft nothing.

    The station's token comes from SPANA_STATION_TOKEN, or is asked for.
    """
    from spana.link import running
    from spana.link.joining import Joiner
    from spana.link.kismet import KismetLog
    from spana.link.outbox import Outbox, default_path
    from spana.link.packets import Phone, Receiver
    from spana.link.station import Station
    from spana.link.stream import THE_PHONE, CsvStream
    from spana.link.telemetry import Aircraft, Listener
    from spana.stations.client import StationClient

    if range_km is not None and not 0 < range_km <= 1000:
        raise InputError("--range-km must be above 0 and at most 1000.")
    server, token = running.checked_server(server), running.read_token()
    device, named = Phone.named(phone or (), network or ()), bool(phone or network)
    receiver: Receiver
    if kismet and not csv:
        receiver, pick = KismetLog(kismet), pick or not named
    elif csv and not kismet:
        receiver = CsvStream(csv, tell, names_senders=named or pick)
        device.addresses.add(THE_PHONE)
    else:
        raise InputError("Give one receiver: --kismet FILE or --csv FILE.")

    with closing(receiver), ExitStack() as stack:
        aircraft = Aircraft(system, gps_clock=clock == Clock.GPS)
        listener = stack.enter_context(closing(Listener(mavlink, aircraft)))
        outbox = stack.enter_context(closing(Outbox(queue or default_path(token))))
        joiner = Joiner(device, aircraft.track)
        if pick:
            picked, heard = running.pick_device(receiver, 0 if kismet else 5, tell)
            device.addresses.add(picked.address)
            outbox.add(joiner.join(heard))
        client = stack.enter_context(StationClient(server, token, timeout_s=5))
        tell(f"Listening for MAVLink on {listener.host}:{listener.port}. Press Ctrl+C to stop.")
        full_range_m = range_km * 1000 if range_km else None
        running.run(Station(aircraft, receiver, joiner, outbox, client, tell, full_range_m), idle_exit_s)
        if waiting := len(outbox):
            tell(f"{waiting:,} rows are kept on disk. Run this command again to post them.")
