"""HTTP and WebSocket clients that cost little, because they share the processor with the server."""

import asyncio
import time
from itertools import count

import msgspec

API = "/api/v1"
UPGRADE = (
    "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
)
TEXT_FRAME = 0x81

_command_ids = (f"{time.time_ns()}-{number}" for number in count())


def request_head(method, path, token, more):
    authorization = f"Authorization: Bearer {token}\r\n" if token else ""
    return f"{method} {API}{path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{authorization}{more}\r\n".encode()


class Connection(asyncio.Protocol):
    """`expected` is the future of whatever should arrive next."""

    @classmethod
    async def open(cls, port):
        _transport, connection = await asyncio.get_running_loop().create_connection(cls, "127.0.0.1", port)
        return connection

    def connection_made(self, transport):
        self.transport, self.received, self.expected = transport, b"", None

    def connection_lost(self, _error):
        if self.expected and not self.expected.done():
            self.expected.set_exception(ConnectionError("the server hung up"))

    def expect(self):
        self.expected = asyncio.get_running_loop().create_future()
        return self.expected

    def close(self):
        self.transport.abort()


class Http(Connection):
    """One request at a time. Any reply but a success is an error."""

    def send(self, method, path, token=None, json=None):
        body = b"" if json is None else msgspec.json.encode(json)
        headers = f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n"
        self.transport.write(request_head(method, path, token, headers) + body)
        return self.expect()

    async def get(self, path, token):
        return msgspec.json.decode(await self.send("GET", path, token))

    async def post(self, path, token=None, /, **fields):
        return msgspec.json.decode(await self.send("POST", path, token, fields))

    def command(self, campaign, token, type, **fields):
        return self.post(f"/campaigns/{campaign}/commands", token, type=type, id=next(_command_ids), **fields)

    def data_received(self, data):
        self.received += data
        head, ended, body = self.received.partition(b"\r\n\r\n")
        if ended and len(body) == int(head.partition(b"Content-Length: ")[2].partition(b"\r")[0]):
            self.received = b""
            if head.startswith(b"HTTP/1.1 2"):
                self.expected.set_result(body)
            else:
                self.expected.set_exception(RuntimeError(f"refused: {head[:30]} {body[:300]}"))


class WebSocket(Connection):
    """Gives each text message, with the time when its last byte came."""

    upgraded = False

    def upgrade(self, path, token):
        self.transport.write(request_head("GET", path, token, UPGRADE))
        return self.expect()

    def data_received(self, data):
        self.received += data
        if not self.upgraded and b"\r\n\r\n" in self.received:
            head, _blank, self.received = self.received.partition(b"\r\n\r\n")
            self.upgraded = head.startswith(b"HTTP/1.1 101")
            if not self.upgraded:
                self.expected.set_exception(RuntimeError(f"refused: {head[:30]}"))
        while self.upgraded and len(frames := self.received) >= 2:
            start = {126: 4, 127: 10}.get(frames[1], 2)
            end = start + (frames[1] if start == 2 else int.from_bytes(frames[2:start]))
            if len(frames) < end:
                return
            self.received = frames[end:]
            if frames[0] == TEXT_FRAME:
                self.expected.set_result((time.perf_counter(), frames[start:end]))
