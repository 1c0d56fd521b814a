"""Classifies a program's event sites before play, for loops that are too hot to decode every event."""

from ..core.program import Program
from .events import Event, decode_event


def classify_sites(program: Program) -> list[Event]:
    """For each site, the event that it logs, with every detail as 0. Only its class and its names mean anything."""
    return [decode_event(site, [0] * len(site.types)) for site in program.events]
