"""Read models kept in SQL. All of them can be rebuilt from the log."""
