"""The web client. A package only so that `importlib.resources` can find its files."""
