"""Bare aiohttp, on the event loop that Relato uses: each body that is posted goes to every socket."""

import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

from aiohttp import WSMsgType, web

from tests.benchmarks.clients import API
from tests.support.ports import free_port
from tests.support.processes import ROOT

sockets = set()


async def open_socket(request):
    socket = web.WebSocketResponse(compress=False)
    await socket.prepare(request)
    sockets.add(socket)
    await socket.send_str("hello")
    async for _message in socket:
        pass
    sockets.discard(socket)
    return socket


async def broadcast(request):
    message = await request.read()
    for socket in sockets:
        await socket.send_frame(message, WSMsgType.TEXT)
    return web.json_response({})


@contextmanager
def serving_bare():
    port = free_port()
    command = [sys.executable, "-u", "-m", __name__, str(port)]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as process:
        try:
            assert b"Running" in process.stdout.readline()
            yield SimpleNamespace(port=port, process=process)
        finally:
            process.kill()


if __name__ == "__main__":
    import uvloop

    app = web.Application()
    app.add_routes([web.get(f"{API}/ws", open_socket), web.post(f"{API}/broadcast", broadcast)])
    web.run_app(app, host="127.0.0.1", port=int(sys.argv[1]), access_log=None, loop=uvloop.new_event_loop())
