"""The HTTP layer: routing, authentication, request parsing and error responses."""
