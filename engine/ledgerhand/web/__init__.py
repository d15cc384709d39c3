"""The web, through the installed browser. No site is reached, and nothing is sent, without the person's word."""
