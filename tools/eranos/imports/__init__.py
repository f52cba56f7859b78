"""The parts of an import that all kinds share."""
