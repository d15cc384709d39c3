"""Widgets that any Qt application can embed. They take their colours and font from their parent, and set no style."""
