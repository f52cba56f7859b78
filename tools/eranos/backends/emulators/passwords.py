"""Password hashes of local accounts: PBKDF2-SHA256, which Firebase Auth can import."""

import base64
import hashlib
from typing import Any

HASH_PREFIX = "pbkdf2:"
ROUND_COUNT = 100_000

_PLAINTEXT_PREFIX = "fakeHash:"


def hash_password(password: str, salt: str) -> str:
    """Must equal `hashPassword` in firebase-tools/accounts.cjs."""
    digest = hashlib.pbkdf2_hmac("sha256", password.encode(), salt.encode(), ROUND_COUNT)
    return HASH_PREFIX + base64.b64encode(digest).decode()


def hash_plaintext_password(account: dict[str, Any]) -> dict[str, Any]:
    """Return `account` with a real hash. In format 1, a local `passwordHash` contains the password."""
    if not account.get("passwordHash", "").startswith(_PLAINTEXT_PREFIX):
        return account
    password = account["passwordHash"].partition(":password=")[2]
    return account | {"passwordHash": hash_password(password, account["salt"])}
