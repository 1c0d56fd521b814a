"""Results as plain data."""

import json
from typing import Any


def to_json_data(fields: dict[str, Any]) -> dict[str, Any]:
    """What a reader of `--json` gets: lists in place of tuples, and only text for keys."""
    read: dict[str, Any] = json.loads(json.dumps(fields))
    return read
