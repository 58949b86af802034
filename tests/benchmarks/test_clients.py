"""The benchmarks' own clients, which must never count a refusal as work done."""

import pytest
from yarl import URL

from tests.benchmarks.clients import Http
from tests.benchmarks.posts import varied_posts
from tests.benchmarks.seating import sign_up, start_campaign
from tests.benchmarks.sockets import connect, until_all_hear


async def test_they_play_and_listen_and_fail_on_a_refusal(api):
    port = URL(api.url).port
    http = await Http.open(port)
    gm = await sign_up(http, "gil")
    [player] = await start_campaign(http, gm, [await sign_up(http, "ana")])
    sockets = await connect(port, f"/campaigns/{player.campaign}/ws", [gm], 1)
    for text in varied_posts(3):
        _seconds, [message] = await until_all_hear(sockets, player.post, http, text)
        assert b'"turn.posted"' in message
    with pytest.raises(RuntimeError, match="422"):
        await player.post(http, "[private] never closed")
    for connection in (http, *sockets):
        connection.close()
