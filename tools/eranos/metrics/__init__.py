"""Scorers, aggregation and agreement. They need no project."""
