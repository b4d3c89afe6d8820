"""Parse proper names, match those with one bearer, and choose the name to show."""
