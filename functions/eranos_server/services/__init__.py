"""The operations that handlers and local commands call. They know no HTTP, and print nothing."""
