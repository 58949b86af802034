"""What one reader is shown: entities and events, filtered and put into their language."""
