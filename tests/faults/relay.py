"""A loopback relay before PostgreSQL that fails as networks do."""

import asyncio
from contextlib import suppress

from yarl import URL


class Relay:
    """With `cut_next_commit`, it passes a COMMIT on and hangs up before the answer."""

    def __init__(self, url):
        self.cut_next_commit = False
        self._target = URL(url)
        self._era = 0
        self._writers = []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        self.url = str(self._target.with_port(self._server.sockets[0].getsockname()[1]))
        return self

    async def __aexit__(self, *_error):
        self._server.close()
        for writer in self._writers:
            writer.close()

    def silence_open_connections(self):
        """PostgreSQL sees them close at their next use. The client hears nothing more on them."""
        self._era += 1

    async def _relay(self, from_client, to_client):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._target.port)
        self._writers += [to_client, to_server]
        era, committing = self._era, False

        async def pump(reader, writer):
            nonlocal committing
            with suppress(ConnectionError):
                while (data := await reader.read(65536)) and era == self._era:
                    if committing and writer is to_client:
                        break
                    if self.cut_next_commit and writer is to_server and b"COMMIT" in data:
                        self.cut_next_commit, committing = False, True
                    writer.write(data)
            (writer if era == self._era else to_server).close()

        await asyncio.gather(pump(from_client, to_server), pump(from_server, to_client))
