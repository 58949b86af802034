"""Our sender against a real ntfy. Run by run.sh."""

import json
import os
import re
import subprocess

import aiohttp
import pytest

from server.notifications.outcomes import Delivered, Disable, Retry
from server.notifications.senders import parse_destination
from tests.notifications.samples import LINK, message, send
from tests.real_services.processes import free_port, serving


def ntfy(folder, **settings):
    port = free_port()
    config = {
        "listen-http": f"127.0.0.1:{port}",
        "upstream-base-url": "",
        "auth-file": "users.db",
        **settings,
    }
    (folder / "server.yml").write_text(json.dumps(config))
    return serving(["ntfy", "serve", "--config", "server.yml"], port, folder)


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    with ntfy(tmp_path_factory.mktemp("ntfy")) as origin:
        yield origin


async def published(origin, topic, sent):
    assert await send(parse_destination("ntfy", f"{origin}/{topic}"), sent) == Delivered()
    async with aiohttp.request("GET", f"{origin}/{topic}/json?poll=1") as response:
        [line] = (await response.read()).splitlines()
    return json.loads(line)


async def test_a_message_arrives(origin):
    arrived = await published(origin, "table", message())
    assert (arrived["title"], arrived["click"]) == (message().title, LINK)
    assert arrived["message"].splitlines() == [*message().lines, "Your move: Ilse", LINK]


@pytest.mark.parametrize("filler", ["a", "🎲", '"'])
async def test_a_long_message_arrives_as_text(origin, filler):
    arrived = await published(origin, f"long{ord(filler)}", message(lines=(filler * 9000,)))
    assert "attachment" not in arrived
    assert arrived["message"].startswith(filler * 900)
    assert arrived["message"].endswith(f"…\nYour move: Ilse\n{LINK}")


async def test_a_title_stays_text(origin):
    title = "=?UTF-8?B?aGk=?= {{.x}} ñ"
    assert (await published(origin, "title", message(title=title)))["title"].replace("\u200b", "") == title


async def test_a_closed_server_needs_its_token(tmp_path):
    def administer(*arguments):
        command = ["ntfy", arguments[0], "--config", "server.yml", *arguments[1:]]
        environment = os.environ | {"NTFY_PASSWORD": "password"}
        return subprocess.check_output(
            command, cwd=tmp_path, env=environment, stderr=subprocess.STDOUT, text=True
        )

    with ntfy(tmp_path, **{"auth-default-access": "deny-all"}) as origin:
        administer("user", "add", "--role=admin", "gm")
        token = re.search(r"tk_\w+", administer("token", "add", "gm"))[0]
        url = f"{origin}/table"
        assert await send(parse_destination("ntfy", url, token=token)) == Delivered()
        assert await send(parse_destination("ntfy", url.replace("//", "//gm:password@"))) == Delivered()
        for wrong, code in (("", "forbidden"), ("tk_" + "a" * 29, "unauthorized")):
            outcome = await send(parse_destination("ntfy", url, token=wrong))
            assert (type(outcome), outcome.reason.code) == (Disable, code)


@pytest.mark.parametrize(
    ("limit", "code"),
    [("visitor-request-limit-burst", "rate_limited"), ("visitor-message-daily-limit", "quota_spent")],
)
async def test_a_limit_is_retried(tmp_path, limit, code):
    with ntfy(tmp_path, **{limit: 1, "visitor-request-limit-replenish": "1h"}) as origin:
        first, second = [await send(parse_destination("ntfy", f"{origin}/table")) for _ in range(2)]
    assert (first, type(second), second.reason.code) == (Delivered(), Retry, code)
