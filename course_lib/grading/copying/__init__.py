"""Signs of copying, as flags for the instructor. Nothing here changes a mark."""
