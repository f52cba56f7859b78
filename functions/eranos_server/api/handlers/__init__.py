"""One function for each route. A handler parses the request and calls a service."""
