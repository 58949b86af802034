"""What the text of a post means to the rules: its rolls, secret passages and mentions."""

from server.rules.markup.folding import fold_name

__all__ = ["fold_name"]
