"""The parts of an export that all kinds share."""
