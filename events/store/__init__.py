"""The database behind the log. The rest of `events` is pure."""
