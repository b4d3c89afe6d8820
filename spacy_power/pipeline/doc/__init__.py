"""Results on a Doc: how they are stored, read back and shown."""
