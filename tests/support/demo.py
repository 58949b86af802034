"""`relato demo` in a process of its own."""

import re
import subprocess
from contextlib import contextmanager

from tests.support.processes import PATIENCE_SECONDS, RELATO, ROOT, environment


@contextmanager
def running_demo(*arguments, program=RELATO, cwd=ROOT, **variables):
    """Gives the server's address, and the sign-in codes of the visitor, the companion and the GM."""
    command = [*program, "demo", "--port", "0", *arguments]
    with subprocess.Popen(
        command, cwd=cwd, env=environment(**variables), stdout=subprocess.PIPE, text=True
    ) as demo:
        try:
            said = ""
            while "Ctrl-C" not in said and (line := demo.stdout.readline()):
                said += line
            links = re.findall(r"(http://\S+)/signin#(\S+)", said)
            assert len(links) == 3, said
            yield links[0][0], [code for _url, code in links]
        finally:
            demo.terminate()
            assert demo.wait(PATIENCE_SECONDS) == 0
