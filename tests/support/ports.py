import itertools
import os
import socket

# Below the range that the system hands to outgoing connections, one of which could take a port while its
# server restarts. Each process starts at a place of its own.
_FIRST, _COUNT = 15_000, 16_000
_candidates = (_FIRST + step % _COUNT for step in itertools.count(os.getpid() * 997))


def free_port():
    for port in itertools.islice(_candidates, _COUNT):
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
            return port
    raise RuntimeError("No port is free.")
