"""Readers and writers of file formats. They need no project."""
