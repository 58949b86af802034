"""Archives: writing, verifying, replaying and importing a campaign's log. docs/formats.md defines them."""
