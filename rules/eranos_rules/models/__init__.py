"""The stored documents, as pydantic models."""
