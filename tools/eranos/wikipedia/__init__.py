"""From a Wikipedia edition to passages: selecting articles, fetching them and cleaning them."""
