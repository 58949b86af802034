"""The Relato server."""
