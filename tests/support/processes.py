"""The real `relato` command, in processes of its own."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from tests.support.ports import free_port

RELATO = [sys.executable, "-m", "server"]
ROOT = Path(__file__).parents[2]
PATIENCE_SECONDS = 60


def environment(**variables):
    """Without the RELATO_ settings of whoever runs the tests."""
    return {name: value for name, value in os.environ.items() if not name.startswith("RELATO_")} | variables


def relato(*arguments, input=None, **variables):
    return subprocess.run(
        [*RELATO, *map(str, arguments)],
        cwd=ROOT,
        env=environment(**variables),
        input=input,
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )


class ServerProcess:
    """`relato serve`. Settings are named as flags are, and it starts again on the same port."""

    def __init__(self, database, log, **settings):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = Path(log)
        self.process = None
        settings = {"database": database, "port": self.port, "registration": "open"} | settings
        self.variables = {f"RELATO_{name.upper()}": str(value) for name, value in settings.items()}

    @property
    def output(self):
        return self.log.read_text()

    def start(self, **popen_options):
        with self.log.open("a") as log:
            starts = self.output.count("Relato is running")
            self.process = subprocess.Popen(
                [*RELATO, "serve"],
                cwd=ROOT,
                env=environment(**self.variables),
                stdout=log,
                stderr=log,
                **popen_options,
            )
        self.wait_for("Relato is running", starts + 1)
        return self

    def wait_for(self, words, times=1):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.output.count(words) < times:
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"The server never said {words!r}:\n{self.output}")
            time.sleep(0.02)

    def stop(self, stop_signal=signal.SIGTERM):
        """Its exit code."""
        self.process.send_signal(stop_signal)
        return self.process.wait(PATIENCE_SECONDS)

    def kill(self):
        self.stop(signal.SIGKILL)

    def restart(self):
        self.stop()
        self.start()
