"""Finding the article for a question, and the likeliest paragraphs in it."""
