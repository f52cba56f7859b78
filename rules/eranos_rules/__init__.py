"""The annotation rules: pure Python, with no database, network, files or clock."""
