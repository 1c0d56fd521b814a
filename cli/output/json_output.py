"""Prints a command's result for `--json`."""

import json

import click


def echo_json(result: object) -> None:
    click.echo(json.dumps(result, indent=2, allow_nan=False))
