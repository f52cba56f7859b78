"""A project's directory: creating it, and reading its settings."""
