"""From one participant in one event to its power and agency there."""
