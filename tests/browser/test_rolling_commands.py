"""The client's source against the server's commands, with no browser."""

import re

import server.rules.decide  # noqa: F401  (registers every command)
from server.rules.command import DECIDERS, RollingCommand
from tests.browser.sources import WEB


def test_the_client_sends_a_nonce_with_exactly_the_commands_that_may_roll():
    listed = re.search(r"MAY_ROLL = new Set\((.*?)\)", (WEB / "core/commands.js").read_text(), re.DOTALL)[1]
    rolling = {command.__struct_config__.tag for command in DECIDERS if issubclass(command, RollingCommand)}
    assert set(re.findall(r'"(\w+)"', listed)) == rolling
