"""The routes of play, one module for each topic."""
