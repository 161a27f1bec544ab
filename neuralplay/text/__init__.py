"""Words and numbers as a user reads and types them."""
