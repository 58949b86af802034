"""People: accounts, the tokens that sign them in, invitations, and their seats in campaigns."""
