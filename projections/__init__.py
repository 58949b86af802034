"""What the log adds up to, and who may see it."""
