"""The `rulesrun` command, in this process or as one of its own."""

import sys

from click.testing import CliRunner

from rulesrun.cli.main import rulesrun as command

COMMAND = [sys.executable, "-m", "rulesrun.cli"]


def cli(*arguments, typed=None):
    result = CliRunner().invoke(command, [str(each) for each in arguments], input=typed, catch_exceptions=False)
    return result.exit_code, result.stdout, result.stderr
