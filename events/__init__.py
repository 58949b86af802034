"""The log: what an event is, how it is hashed, and where it is kept."""
