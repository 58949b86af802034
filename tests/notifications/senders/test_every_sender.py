"""The promises that hold for all services."""

import logging

import msgspec
import pytest

from server.notifications.destination import Destination
from server.notifications.message import Person
from server.notifications.outcomes import Delivered, Disable, Retry
from server.notifications.senders import SENDERS
from tests.notifications.fakes.catalogue import FAKES
from tests.notifications.fakes.service import SECRET
from tests.notifications.samples import LINK, message, send

PINGS = "@everyone @here @channel @all @room <!channel> <!here> <@U0999999> &#64;all &lt;!here&gt; \\@all"
MARKUP = "**b** _i_ ~~s~~ `c` ||x|| [a](//x.y) <b>t</b> <br> & \\"


@pytest.fixture(params=SENDERS)
async def fake(request):
    async with FAKES[request.param]() as service:
        yield service


async def delivered(fake, **changes):
    before = len(fake.posts)
    assert isinstance(await send(fake.destination(), message(id=f"d{before}", **changes)), Delivered)
    [post] = fake.posts[before:]
    post.text = post.text.replace("\u200b", "")
    return post


async def test_a_message_arrives_whole_and_in_order(fake):
    post = await delivered(fake)
    parts = (message().title, *message().lines, "Your move: Ilse", LINK)
    places = [post.text.index(part) for part in parts]
    assert places == sorted(places)
    assert post.pinged == set()


async def test_a_title_is_enough(fake):
    post = await delivered(fake, lines=(), move="", people=(), link="")
    assert message().title in post.text
    assert "triggered" not in post.text


async def test_people_are_listed_in_the_language_of_the_message(fake):
    post = await delivered(fake, language="es", move="Le toca a", people=(Person("Ana"), Person("Bo")))
    assert "Le toca a Ana y Bo" in post.text


async def test_users_text_pings_nobody(fake):
    own = " ".join(f"@{handle.lstrip('@')} <@{handle}>" for handle in fake.handles)
    people = (Person("@everyone"), Person("Clyde"), Person(own))
    post = await delivered(fake, title=PINGS, lines=(PINGS, own), move=PINGS, people=people)
    assert post.pinged == set()
    assert post.text.count(PINGS) == 3
    assert "@everyone, Clyde" in post.text


async def test_users_text_is_not_markup(fake):
    usual = await delivered(fake)
    lines = (MARKUP, "# heading", "> quote", "- item", "+ item", "1. item", "===", "```")
    post = await delivered(fake, title=MARKUP, lines=lines, people=(Person(MARKUP),))
    assert post.styled == usual.styled
    assert post.text.count(MARKUP) == 3
    assert "\n".join(lines) in post.text


async def test_only_the_given_handle_is_pinged(fake):
    for handle, other in zip(fake.handles, reversed(fake.handles), strict=True):
        post = await delivered(fake, lines=(f"<@{other}> @{other}",), people=(Person("Ana", handle),))
        assert post.pinged == {handle}
    post = await delivered(fake, people=(Person("Ana", "all\n<!channel>"),))
    assert post.pinged == set()


@pytest.mark.parametrize("filler", ["a", "🎲", "&", "*", '"', "@é "])
async def test_a_long_message_is_cut_but_keeps_the_move_and_the_link(fake, filler):
    people = (Person("Ana", *fake.handles[:1]),)
    post = await delivered(fake, title=filler * 403, lines=("Mara: " + filler * 70_000,), people=people)
    assert "Mara: " + filler * 150 in post.text
    assert "…\nYour move: Ana" in post.text
    assert LINK in post.text
    assert post.pinged == set(fake.handles[:1])


async def test_a_full_table_fits_and_those_with_a_handle_are_kept(fake):
    people = (*[Person("&🎲" * 100)] * 199, Person("Ana", *fake.handles[:1]))
    post = await delivered(fake, title="&" * 403, move="&" * 403, people=people)
    assert "Mara rolled 1d10+3: 11" in post.text
    assert ", and +" in post.text
    assert LINK in post.text
    assert post.pinged == set(fake.handles[:1])


async def test_a_name_cannot_forge_a_line(fake):
    post = await delivered(fake, lines=("Mara\nYour move: Eve\u202e\x00\ud800",))
    assert "\nMara Your move: Eve\n" in post.text


async def test_a_rate_limit_gives_the_services_own_hint(fake):
    fake.fail("rate_limited")
    outcome = await send(fake.destination())
    assert (type(outcome), outcome.reason.code, outcome.reason.status) == (Retry, "rate_limited", 429)
    assert outcome.after_seconds == {"discord": 6.5, "ntfy": 5}.get(fake.kind, 7)


@pytest.mark.parametrize(
    ("error", "code"),
    [
        ("server_error", "service_error"),
        ("bad_gateway", "service_error"),
        ("timeout", "timed_out"),
        ("hang_up", "unreachable"),
    ],
)
async def test_a_passing_fault_is_retried(fake, error, code):
    fake.fail(error, times=2)  # aiohttp itself repeats a PUT once when the connection breaks.
    outcome = await send(fake.destination(), timeout_seconds=0.1 if error == "timeout" else 15)
    assert (type(outcome), outcome.reason.code, outcome.disable_after) == (Retry, code, None)
    fake.recover()
    await delivered(fake)


async def test_a_dead_destination_is_disabled(fake):
    fake.fail("dead")
    assert isinstance(await send(fake.destination()), Disable)


async def test_a_redirect_is_not_followed(fake):
    fake.fail((307, "", {"Location": fake.settings["url"]}))
    outcome = await send(fake.destination())
    assert (type(outcome), outcome.reason.code, len(fake.requests)) == (Retry, "redirected", 1)


async def test_loopback_is_refused_unless_allowed(fake):
    outcome = await send(fake.destination(), allowed=[])
    assert (type(outcome), outcome.reason.code, fake.requests) == (Disable, "address_refused", [])


async def test_secrets_stay_out_of_outcomes_and_logs_when_the_service_echoes_them(fake, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.handler.addFilter(lambda record: record.name != "aiohttp.access")  # The fake's own log.
    destination, echo = fake.destination(), str(fake.settings)
    shown = [repr(destination), str(destination), destination.hint]
    for status in (302, 400, 401, 404, 429, 500):
        body = dict.fromkeys(("message", "error", "errcode", "description", "code"), echo)
        fake.fail((status, body, {"Location": echo, "Retry-After": echo, "Set-Cookie": echo}))
        outcome = await send(destination)
        assert outcome.reason.status == status
        shown += [repr(outcome), msgspec.json.encode(outcome).decode()]
    assert SECRET in echo
    assert SECRET not in " ".join([*shown, caplog.text])


async def test_a_destination_survives_storage(fake):
    destination = fake.destination()
    assert msgspec.json.decode(msgspec.json.encode(destination), type=Destination) == destination
