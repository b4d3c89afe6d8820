"""Say what is in doubt about who is who, and let the user settle it without another parse."""
