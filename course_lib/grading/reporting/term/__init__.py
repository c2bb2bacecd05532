"""The term at a glance: every assignment of a class, on one page and in one table."""
