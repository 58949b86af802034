"""What each reader keeps outside the log: where they have read to, and their drafts."""
