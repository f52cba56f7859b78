"""Validation and comparison of text: spans, questions and normalization."""
