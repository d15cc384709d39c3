"""The engine behind Qt signals, and the state of a review. Nothing here needs a window."""
