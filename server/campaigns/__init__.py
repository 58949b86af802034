"""Running campaigns: loading them, committing their commands, and feeding their sockets."""
