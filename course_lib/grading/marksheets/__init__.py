"""Marking sheets: anonymous workbooks for the answers that a person marks, and their return."""
