"""The document store, and the paths and encodings of the documents in it."""
