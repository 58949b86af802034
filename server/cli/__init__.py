"""The `relato` command. Each subcommand has a module of its own."""

import click

from server.cli.reset_password import reset_password
from server.cli.serve import serve


@click.group(commands=[serve, reset_password], context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="relato")
def main() -> None:
    """Relato, a play-by-post server for role-playing groups."""
