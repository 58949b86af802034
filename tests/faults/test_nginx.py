"""The nginx site of the hosting page, in the real nginx. Only its ports and certificate paths are changed."""

import asyncio
import shutil
import socket
import ssl
import subprocess

import aiohttp
import pytest

from server.settings import parse_networks
from tests.faults.writers import post
from tests.support.api import PASSWORD, Api
from tests.support.game import Game
from tests.support.ports import free_port
from tests.support.processes import ROOT
from tests.support.waiting import eventually

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
MAIN = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
    access_log access.log;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    include site.conf;
}
"""
CERTIFY = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=relato "
    "-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
)

pytestmark = pytest.mark.skipif(
    not (NGINX and shutil.which("openssl")), reason="Install nginx and openssl (apt install nginx openssl)."
)


@pytest.fixture
async def visitor(sqlite_url, start_app, tmp_path):
    """Makes clients that reach Relato through nginx from a given loopback address."""
    port = free_port()
    url = f"https://127.0.0.1:{port}"
    proxies = parse_networks("127.0.0.1")
    app = await start_app(sqlite_url, public_url=url, trusted_proxies=proxies, rate_limits=True)
    site = (ROOT / "docs/examples/nginx.conf").read_text()
    for documented, here in {
        "127.0.0.1:8080": app.api.url.removeprefix("http://"),
        "listen 80;": f"listen 127.0.0.1:{free_port()};",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/letsencrypt/live/play.example.org": str(tmp_path),
    }.items():
        assert documented in site
        site = site.replace(documented, here)
    (tmp_path / "site.conf").write_text(site)
    (tmp_path / "main.conf").write_text(MAIN)
    subprocess.run(CERTIFY.split(), cwd=tmp_path, check=True, capture_output=True)
    trust, sessions = ssl.create_default_context(cafile=tmp_path / "fullchain.pem"), []

    def visit(address):
        connector = aiohttp.TCPConnector(ssl=trust, local_addr=(address, 0))
        jar, origin = aiohttp.DummyCookieJar(), {"Origin": url}
        sessions.append(aiohttp.ClientSession(connector=connector, cookie_jar=jar, headers=origin))
        return Api(sessions[-1], url)

    def is_listening():
        assert nginx.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([NGINX, "-p", tmp_path, "-c", "main.conf", "-e", "stderr"]) as nginx:
        try:
            await eventually(is_listening)
            yield visit
        finally:
            await asyncio.gather(*(session.close() for session in sessions))
            nginx.terminate()


async def test_a_game_is_played_over_tls_and_websockets(visitor, tmp_path):
    api = visitor("127.0.0.2")
    game = await Game.start(api)
    listener = await game.bea.listen()
    longest = "ñ" * 100_000
    seq = (await game.ana.send("post_turn", scene=game.scene, text=longest))["seq"]
    assert (await listener.until(seq))[-1]["events"][0]["text"] == longest
    await listener.socket.send_json({"type": "command", "command": post(game, "Up")})
    assert [frame["type"] for frame in await listener.drain()] == ["events", "reply"]

    assert (await game.gm.api.post(game.gm.path("/invites"), {"role": "player"}))["url"].startswith(api.url)
    signed_in = await api.post("/sessions", {"name": "Ana", "password": PASSWORD})
    assert "Secure" in signed_in.headers["Set-Cookie"]
    assert (await game.ana.send("post_turn", scene=game.scene, text="x" * 2**20)).problem == (
        413,
        "too_large",
    )
    assert (tmp_path / "access.log").read_text() == ""


async def test_rate_limits_go_by_the_clients_own_address(visitor):
    guesser, owner = visitor("127.0.0.2"), visitor("127.0.0.3")
    await owner.sign_up("Ana")
    guess = {"name": "Ana", "password": "a wrong guess"}
    statuses = [
        (await guesser.post("/sessions", guess, headers={"X-Forwarded-For": f"192.0.2.{number}"})).status
        for number in range(12)
    ]
    assert statuses == [401] * 10 + [429] * 2
    assert (await owner.post("/sessions", {"name": "Ana", "password": PASSWORD})).status == 201
