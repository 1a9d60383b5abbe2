"""Host names and addresses."""

from ipaddress import ip_address


def is_loopback(host: str | None) -> bool:
    """Whether a host is this machine alone. No name is looked up."""
    try:
        return ip_address(host or "").is_loopback
    except ValueError:
        return host == "localhost"
