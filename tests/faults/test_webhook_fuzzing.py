"""The two routes that send to an address. Everything varies but the address's origin, a loopback fake's."""

import random
from collections import Counter
from functools import partial

import pytest

from server.notifications import webhooks
from server.settings import parse_networks
from tests.notifications.fakes.catalogue import FAKES
from tests.support.game import Game

PIECES = [
    *"/?#%&=:@!\\ \t\r\n\"'<>{}[];.-0",
    "%00",
    "%zz",
    "%0d%0a",
    "..",
    "ñ",
    "𝄞",
    "\u202e",
    "٣",
    "9" * 700,
]
ANSWERS = [
    (200, "[]"),
    (200, "[" * 5000),
    (200, {"ok": True, "room_id": 7}),
    (400, {"code": [], "errcode": {}, "description": 5, "parameters": "x"}),
    (429, {"retry_after": "soon", "retry_after_ms": 1e308, "parameters": {"retry_after": -1}}),
    (429, "", {"Retry-After": "9" * 400}),
    (503, "", {"Retry-After": "Fri, 31 Dec 99999 23:59:59 GMT"}),
    (999, "\0"),
    "hang_up",
]


def spoilt(text, chance):
    place = chance.randint(0, len(text))
    return text[:place] + "".join(chance.choices(PIECES, k=chance.randint(1, 3))) + text[place:]


@pytest.mark.parametrize("kind", FAKES)
async def test_no_destination_or_answer_ends_in_a_server_error(kind, sqlite_url, start_app, thorough):
    app = await start_app(sqlite_url, webhook_allow=parse_networks("127.0.0.1"))
    gm = (await Game.start(app.api, cast=False)).gm
    chance, statuses = random.Random(kind), Counter()
    async with FAKES[kind]() as fake:
        origin = f"{fake.origin}/"
        for _ in range(300 if thorough else 12):
            body = fake.settings | {"url": fake.settings["url"].removeprefix(fake.origin).lstrip("/")}
            field = chance.choice([*sorted(body.keys() - {"kind"}), "thread", None])
            if field:
                body[field] = spoilt(str(body.get(field, "")), chance)
            added = await gm.api.post(gm.path("/webhooks"), body | {"url": origin + body["url"]})
            statuses[added.status] += 1
            if added.status == 201:
                query = partial(webhooks.in_campaigns, campaigns=[gm.campaign])
                [stored] = await app.services.database.read(query)
                assert str(stored.destination.address.origin()) == fake.origin
                fake.fail(chance.choice(ANSWERS), times=chance.randint(0, 1))
                path = gm.path(f"/webhooks/{stored.id}")
                assert (await gm.api.post(f"{path}/test")).status == 200, body
                await gm.api.delete(path)
        assert fake.requests
    assert statuses.keys() <= {201, 400, 422}
