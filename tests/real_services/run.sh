#!/bin/sh
# Sends messages to a real ntfy and a real Synapse on loopback, installing them first if need be.
# Run it with the project's environment active, or name its interpreter in PYTHON. Arguments go to pytest.
set -eu
cd "$(dirname "$0")/../.."

if [ -z "${PYTHON:-}" ]; then
    if [ -x .venv/bin/python ]; then PYTHON=.venv/bin/python; else PYTHON=python3; fi
fi
tools="$PWD/.venv-chat"
PATH="$PATH:$tools/ntfy/bin"

if ! command -v ntfy >/dev/null; then
    if ! command -v micromamba >/dev/null; then
        echo "Install ntfy, or micromamba so that this script can fetch it from conda-forge." >&2
        exit 1
    fi
    micromamba create --yes --quiet --prefix "$tools/ntfy" --override-channels --channel conda-forge ntfy
fi

if [ ! -x "$tools/synapse/bin/synapse_homeserver" ]; then
    "$PYTHON" -m venv "$tools/synapse"
    "$tools/synapse/bin/pip" install --quiet matrix-synapse
fi

PATH="$PATH:$tools/synapse/bin" exec "$PYTHON" -m pytest \
    tests/real_services/check_ntfy.py tests/real_services/check_synapse.py "$@"
