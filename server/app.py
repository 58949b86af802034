"""Puts the server together."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack

from aiohttp import web
from argon2 import PasswordHasher

from server.accounts import api as accounts_api
from server.accounts.accounts import Accounts
from server.accounts.passwords import Passwords
from server.accounts.sessions import Sessions
from server.clock import Clock, system_clock
from server.http import about
from server.http.site import build_site
from server.rate_limits import RateLimits
from server.services import SERVICES, Services
from server.settings import Settings
from server.storage import open_storage

# Routes that start alike are tried in this order, so the busiest go first.
ROUTE_TABLES = (accounts_api.routes, about.routes)


def create_app(
    settings: Settings, clock: Clock = system_clock, hasher: PasswordHasher | None = None
) -> web.Application:
    """The database is opened and migrated when the application starts. `app[SERVICES]` is there from then."""

    async def run_services(app: web.Application) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            database = await stack.enter_async_context(open_storage(settings.database))
            sessions = await stack.enter_async_context(Sessions(database, clock))
            app[SERVICES] = Services(
                settings=settings,
                database=database,
                clock=clock,
                accounts=Accounts(database, clock, sessions, Passwords(hasher)),
                sessions=sessions,
                limits=RateLimits(clock, enabled=settings.rate_limits),
            )
            yield

    app = build_site(ROUTE_TABLES)
    app.cleanup_ctx.append(run_services)
    return app
