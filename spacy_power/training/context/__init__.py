"""What the in-context model learns from."""
