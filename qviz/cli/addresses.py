"""The addresses at which other machines can reach this one."""

import re
import socket
from ipaddress import ip_address
from urllib.parse import SplitResult, urlsplit

import psutil

from qviz.errors import InputError, quoted

LOOPBACK = "127.0.0.1"
EVERY_INTERFACE = ("0.0.0.0", "::")
# Interfaces of containers, virtual machines and VPNs, which students are unlikely to reach.
UNLIKELY = ("docker", "br", "veth", "virbr", "vm", "vbox", "virtualbox", "tun", "utun", "tailscale")


def site(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def read_public_url(text: str) -> SplitResult:
    if not re.fullmatch(r"https?://[\w.-]+(:\d+)?(/[\w.~-]+)*/?", text, re.ASCII):
        raise InputError(f"--public-url must be like https://example.edu/rl, not {quoted(text)}.")
    return urlsplit(text)


def hosts_for_others(listening: str) -> list[str]:
    """This machine's addresses, the likeliest to work first. Finding them sends no packets."""
    if listening not in EVERY_INTERFACE:
        return [] if _is_this_machine_only(listening) else [listening]
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.lower().startswith(UNLIKELY), each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in running and each.family == socket.AF_INET
    ]
    usable = [(unlikely, host) for unlikely, host in found if not _is_this_machine_only(host)]
    return [host for _, host in sorted(usable, key=lambda pair: pair[0])]


def _is_this_machine_only(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_link_local
