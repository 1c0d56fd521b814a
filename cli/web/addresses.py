"""Opens the server's listening socket, and finds the host by which players can reach it."""

import socket
from ipaddress import ip_address

import click
import ifaddr

from ..output.messages import sanitize
from .options import Address


def listen(address: Address) -> socket.socket:
    try:
        return socket.create_server(address, family=socket.AF_INET6 if ":" in address.host else socket.AF_INET)
    except (OSError, ValueError, TypeError) as fault:
        why = str(getattr(fault, "strerror", None) or fault).partition(" (while")[0]
        message = f"cannot listen on {address.host}, port {address.port}: {why}; try another --port or --host"
        raise click.ClickException(sanitize(message)) from None


def public_host(bound: str) -> str:
    """The host to put in links. For a server on all interfaces, that is this machine's address in its home network."""
    if not ip_address(bound).is_unspecified:
        return f"[{bound}]" if ":" in bound else bound
    own = [str(each.ip) for adapter in ifaddr.get_adapters() for each in adapter.ips if each.is_IPv4]
    outer = [ip for ip in own if not (ip_address(ip).is_loopback or ip_address(ip).is_link_local or ":" in bound)]
    # Containers and tunnels tend to take the other private ranges.
    return max(outer, key=lambda ip: (ip.startswith("192.168."), ip.startswith("10.")), default=socket.gethostname())
