"""From an article's wikitext or plain text to paragraphs of prose."""
