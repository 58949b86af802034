"""Prometheus metrics. They have a port of their own, so that a proxy for players never exposes them."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import hdrs, web
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest
from sqlalchemy import func, select

from events.store.database import Database, OpenError, UnavailableError
from server.campaigns.registry import Campaigns
from server.notifications.tables import outbox

_SECONDS = (0.005, 0.025, 0.1, 0.25, 1, 5, 30)
_TEXT_FORMAT = "text/plain; version=0.0.4; charset=utf-8"


class Metrics:
    """Labels hold route patterns and statuses alone: never an id, a name or an address."""

    def __init__(self, database: Database, campaigns: Campaigns) -> None:
        self._database = database
        self._campaigns = campaigns
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def gauge(name: str, meaning: str) -> Gauge:
            return Gauge(name, meaning, registry=registry)

        self._requests = Histogram(
            "relato_request_seconds",
            "Time taken to answer API requests and socket commands.",
            ("route", "status"),
            buckets=_SECONDS,
            registry=registry,
        )
        self._series: dict[tuple[str, int], Histogram] = {}
        events = Counter("relato_events", "Events that this process has committed.", registry=registry)
        campaigns.runner.listeners.append(lambda commit: events.inc(len(commit.records)))
        self._sockets = gauge("relato_sockets", "Open WebSockets.")
        self._loaded = gauge("relato_campaigns_loaded", "Campaigns in memory.")
        self._commands = gauge("relato_commands_waiting", "Commands queued or being committed.")
        self._database_up = gauge("relato_database_up", "1 if the database answers reads.")
        self._outbox = gauge("relato_notifications_waiting", "Notifications not yet sent, by any process.")

    def answered(self, route: str, status: int, seconds: float) -> None:
        series = self._series.get((route, status))
        if series is None:
            series = self._series[route, status] = self._requests.labels(route, status)
        series.observe(seconds)

    async def scrape(self, _request: web.Request) -> web.Response:
        try:
            waiting = select(func.count()).select_from(outbox)
            self._outbox.set(await self._database.read(lambda connection: connection.scalar(waiting) or 0))
            self._database_up.set(1)
        except UnavailableError:
            self._database_up.set(0)
        loaded = self._campaigns.loaded()
        self._loaded.set(len(loaded))
        self._sockets.set(sum(len(live.feed.sockets) for live in loaded))
        self._commands.set(sum(live.commands_waiting for live in loaded))
        return web.Response(body=generate_latest(self._registry), headers={hdrs.CONTENT_TYPE: _TEXT_FORMAT})


@asynccontextmanager
async def serve_metrics(
    database: Database, campaigns: Campaigns, host: str, port: int | None
) -> AsyncIterator[Metrics | None]:
    """Without a port, nothing is counted."""
    if port is None:
        yield None
        return
    metrics, app = Metrics(database, campaigns), web.Application()
    app.router.add_get("/metrics", metrics.scrape)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise OpenError(
                f"Cannot serve metrics on {host}, port {port}: {error.strerror}. "
                "Change --metrics-port or --metrics-host."
            ) from None
        yield metrics
    finally:
        await runner.cleanup()
