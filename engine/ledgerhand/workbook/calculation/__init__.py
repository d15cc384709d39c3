"""Bringing stored results up to date after an edit, or dropping those that cannot be vouched for."""
