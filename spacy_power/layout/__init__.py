"""A text becomes blocks: paragraphs of prose, headings, turns with their speakers, action and quoted lines."""
