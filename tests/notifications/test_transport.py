import asyncio
import socket
from contextlib import asynccontextmanager, suppress

import pytest

from server.notifications.outcomes import Delivered, Disable, Retry
from server.notifications.senders import parse_destination
from server.notifications.transport import Transport
from tests.notifications.fakes.receivers import FakeGeneric
from tests.notifications.samples import LOOPBACK, NOW, message, send


@asynccontextmanager
async def raw_server(reply, *, endless=False, scheme="http"):
    async def serve(reader, writer):
        with suppress(ConnectionError):
            await reader.read(65_536)
            writer.write(reply)
            while endless:
                writer.write(b"x" * 65_536)
                await writer.drain()
            await reader.read()
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        yield parse_destination("generic", f"{scheme}://127.0.0.1:{server.sockets[0].getsockname()[1]}/")


def resolve_names_to(monkeypatch, *addresses):
    def getaddrinfo(_host, port, *_arguments, **_options):
        if not addresses:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port)) for address in addresses]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)


async def test_a_name_is_judged_by_its_address(monkeypatch):
    async with FakeGeneric() as fake:
        resolve_names_to(monkeypatch, "127.0.0.1")
        destination = fake.destination(url=fake.origin.replace("127.0.0.1", "hooks.test"))
        refused = await send(destination, allowed=[])
        assert (type(refused), refused.reason.code, fake.requests) == (Disable, "address_refused", [])
        assert await send(destination) == Delivered()


async def test_a_host_that_is_down_is_retried_though_its_other_address_is_refused(monkeypatch):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        resolve_names_to(monkeypatch, "127.0.0.1", "127.0.0.2")
        destination = parse_destination("generic", f"http://hooks.test:{not_listening.getsockname()[1]}")
        outcome = await send(destination, allowed=[next(LOOPBACK[0].subnets(new_prefix=31))])
    assert (type(outcome), outcome.reason.code) == (Retry, "unreachable")


async def test_an_unknown_name_is_retried(monkeypatch):
    resolve_names_to(monkeypatch)
    outcome = await send(parse_destination("generic", "http://hooks.test"))
    assert (type(outcome), outcome.reason.code) == (Retry, "unknown_host")


@pytest.mark.parametrize(("scheme", "code"), [("http", "unreachable"), ("https", "tls_failed")])
async def test_a_server_of_another_protocol_is_retried(scheme, code):
    async with raw_server(b"220 mail ready\r\n\r\n", scheme=scheme) as destination:
        outcome = await send(destination)
    assert (type(outcome), outcome.reason.code) == (Retry, code)


async def test_an_endless_reply_is_not_read_to_its_end():
    async with raw_server(b"HTTP/1.1 200 OK\r\n\r\n", endless=True) as destination, asyncio.timeout(10):
        assert await send(destination, timeout_seconds=600) == Delivered()


async def test_a_success_whose_body_stalls_is_not_sent_again():
    async with raw_server(b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nok") as destination:
        assert await send(destination, timeout_seconds=1) == Delivered()


async def test_credentials_that_cannot_be_sent_disable():
    async with FakeGeneric() as fake:
        outcome = await send(fake.destination(url=fake.origin.replace("//", "//a%3Ab:c@")))
    assert (type(outcome), outcome.reason.code) == (Disable, "address_unusable")


async def test_a_proxy_in_the_environment_is_not_used(monkeypatch):
    async with FakeGeneric() as proxy, FakeGeneric() as fake:
        monkeypatch.setenv("http_proxy", proxy.origin)
        monkeypatch.setenv("no_proxy", "")
        await send(fake.destination())
    assert (len(fake.posts), proxy.requests) == (1, [])


async def test_stalled_destinations_hold_up_no_other():
    async with (
        FakeGeneric() as slow,
        FakeGeneric() as fast,
        Transport(LOOPBACK, timeout_seconds=600) as transport,
    ):
        slow.fail("timeout", times=110)  # More than aiohttp's default pool holds.
        stalled = [
            asyncio.create_task(transport.send(slow.destination(), message(), NOW)) for _ in range(110)
        ]
        async with asyncio.timeout(20):
            await asyncio.sleep(0)
            assert await transport.send(fast.destination(), message(), NOW) == Delivered()
        assert all(task.cancel() for task in stalled)
        await asyncio.wait(stalled)
