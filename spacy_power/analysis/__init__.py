"""From a stored study to who is who, groups, filters, tables and statistics."""
