"""Measurements, run apart from the tests: `python3 run.py benchmark [NAME...]`."""
