"""How items move through stages, and how tasks are assigned to annotators."""
