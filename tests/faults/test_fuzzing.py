"""Requests generated from the OpenAPI document, signed in and with real ids, so that they reach the rules."""

import asyncio
import random
import secrets
from collections import Counter
from contextlib import suppress
from unittest import SkipTest

import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode

from server.notifications.senders import SENDERS
from tests.support.game import Game

# These make the server send to an address in the request. Without them, no webhook ever exists.
NEVER_CALLED = ("add_webhook", "send_test_message")


async def real_ids(game):
    """By the name of the field or parameter that takes them."""
    gm, scene = game.gm, game.scene
    conflict, offers = await game.deadlock()
    task = {"kind": "task", "sides": [{"character": game.sela, "attribute": "combat"}], "difficulty": 8}
    characters = [game.sela, game.tor, await game.character(None, "Guard")]
    members = [game.ana.member, game.bea.member]
    return {
        "campaign": [game.id],
        "scene": [scene],
        "conflict": [conflict],
        "turn": [await gm.do("post_turn", scene=scene, text="Dawn [[1d6]] [private]soon[/private]")],
        "check": [await gm.do("call_check", scene=scene, **task)],
        "vote": [await gm.do("call_vote", scene=scene, text="Which?", options=["North", "South"])],
        "invite": [(await gm.api.post(gm.path("/invites"), {"role": "player"}))["invite"]],
        "language": ["en", "es"],
        "attribute": ["combat", "power"],
        "pool": ["wounds", "power"],
        "system": ["d10", "d6", "freeform"],
        **dict.fromkeys(["offer", "counters"], offers),
        **dict.fromkeys(["character", "characters", "target", "party", "parties"], characters),
        **dict.fromkeys(["member", "owner", "to", "as", "actor", "stand_in", "instead_of"], members),
    }


def made_real(value, ids, chance, name=None):
    if isinstance(value, dict):
        kept = {key: item for key, item in value.items() if key != "commitment"}
        return {key: made_real(item, ids, chance, key) for key, item in kept.items()}
    if isinstance(value, list):
        return [made_real(item, ids, chance, name) for item in value]
    if name == "id" and isinstance(value, str) and value:
        return secrets.token_hex(8)
    if name in ids and isinstance(value, str) and chance.random() < 0.95:
        return chance.choice(ids[name])
    return value


def fuzz(game, ids, examples):
    """Statuses by operation."""
    schema = schemathesis.openapi.from_url(f"{game.api.url}/api/v1/openapi.json")
    operations = {each.ok().definition.raw["operationId"]: each.ok() for each in schema.get_all_operations()}
    for name in NEVER_CALLED:
        del operations[name]
    chance, statuses = random.Random(0), {name: Counter() for name in operations}

    def send(name, case):
        case.path_parameters = made_real(case.path_parameters, ids | {"kind": list(SENDERS)}, chance)
        case.query, case.body = made_real(case.query, ids, chance), made_real(case.body, ids, chance)
        seat = chance.choice([game.gm, game.gm, game.ana])
        response = case.call(headers=seat.api.headers, allow_redirects=False)
        statuses[name][response.status_code] += 1
        assert response.status_code < 500, (name, case.path_parameters, case.query, case.body)
        if response.status_code < 300:
            case.validate_response(response, checks=[schemathesis.checks.response_schema_conformance])

    for name, operation in operations.items():
        for mode, count in ((GenerationMode.POSITIVE, examples), (GenerationMode.NEGATIVE, examples // 2)):
            if name == "send_command":
                count *= 20
            bounded = settings(
                max_examples=count,
                phases=[Phase.generate],
                database=None,
                deadline=None,
                suppress_health_check=list(HealthCheck),
            )

            @seed(name)
            @bounded
            @given(case=operation.as_strategy(generation_mode=mode))
            def run(name, case):
                send(name, case)

            with suppress(Unsatisfiable, SkipTest):
                run(name)
    return statuses


async def test_no_request_ends_in_a_server_error(postgres_url, start_app, thorough, caplog):
    """PostgreSQL is the database that is particular about values."""
    game = await Game.start((await start_app(postgres_url)).api)
    statuses = await asyncio.to_thread(fuzz, game, await real_ids(game), 30 if thorough else 3)
    print({name: dict(counts) for name, counts in statuses.items()})
    assert all(statuses.values())
    assert statuses["send_command"][200] and statuses["send_command"][422]
    assert not [record.getMessage() for record in caplog.records if record.levelname == "ERROR"]
