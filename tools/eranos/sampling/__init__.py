"""Drawing a sample of short texts from a raw corpus."""
