"""Carrying out edits on a draft of a workbook."""
