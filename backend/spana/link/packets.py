"""What a receiver reports, and which of it comes from the missing person's phone."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from spana.formats.text import quote, tidy
from spana_models.errors import InputError


class Packet(NamedTuple):
    """Something heard. With neither a strength nor a sender, it only shows that the receiver was listening.

    `network` is the name of the network that the sender asked for.
    """

    time_s: float
    rss_dbm: float | None = None
    address: str | None = None
    network: str | None = None


class Receiver(Protocol):
    def poll(self, now_s: float | None) -> list[Packet]:
        """What is new since the last call. `now_s` is the time of the latest telemetry."""

    def close(self) -> None: ...


def plain_address(text: str) -> str | None:
    """A hardware address as AA:BB:CC:DD:EE:FF, however it was punctuated. None if it is not one."""
    digits = re.sub(r"[\s:.-]", "", text).upper()
    return ":".join(re.findall("..", digits)) if re.fullmatch("[0-9A-F]{12}", digits) else None


@dataclass
class Phone:
    """The missing person's device. An address that asks for one of its networks is taken to be its own."""

    addresses: set[str] = field(default_factory=set)
    networks: set[str] = field(default_factory=set)

    @classmethod
    def named(cls, addresses: Iterable[str], networks: Iterable[str]) -> Phone:
        phone = cls(networks={tidy(network) for network in networks})
        if "" in phone.networks:
            raise InputError("The network name is empty. Give the name of a network that the phone has joined.")
        for text in addresses:
            if not (address := plain_address(text)):
                raise InputError(f"{quote(text)} is not a hardware address. Write it like 3C:28:6D:12:AB:9F.")
            phone.addresses.add(address)
        return phone

    def sent(self, packet: Packet) -> bool:
        if packet.network not in self.networks:
            return packet.address in self.addresses
        if packet.address:
            self.addresses.add(packet.address)
        return True


@dataclass
class Device:
    address: str
    packets: int = 0
    loudest_dbm: float = -math.inf
    networks: set[str] = field(default_factory=set)

    @property
    def randomised(self) -> bool:
        """Whether the address is a made-up one, which the device may change."""
        return bool(int(self.address[:2], 16) & 2)


def devices_heard(packets: Iterable[Packet]) -> list[Device]:
    """The senders, the most often heard first."""
    devices: dict[str, Device] = {}
    for packet in packets:
        if packet.address:
            device = devices.setdefault(packet.address, Device(packet.address))
            device.packets += 1
            if packet.rss_dbm is not None:
                device.loudest_dbm = max(device.loudest_dbm, packet.rss_dbm)
            if packet.network:
                device.networks.add(packet.network)
    return sorted(devices.values(), key=lambda device: -device.packets)
