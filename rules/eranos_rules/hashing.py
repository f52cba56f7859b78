import hashlib


def hash_content(*parts: str, length: int = 16) -> str:
    """Return a deterministic hexadecimal id for `parts`, so that repeating a write creates no duplicate."""
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:length]
