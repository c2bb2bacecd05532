"""What the class folder knows of an assigned question, and students do not."""
