"""Choosing the questions of an assignment, and writing its notebook."""
