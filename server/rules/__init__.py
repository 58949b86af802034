"""The rules of play, as pure functions from a state and a command to events."""
