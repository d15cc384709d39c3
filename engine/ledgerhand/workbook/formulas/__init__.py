"""Formulas as text: the references in them, and how a file spells them."""
