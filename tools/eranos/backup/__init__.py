"""Backups: the file format, creating a backup, and restoring one."""
