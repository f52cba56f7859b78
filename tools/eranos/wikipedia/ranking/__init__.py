"""An edition's internal PageRank, from its SQL dumps."""
