"""Secrets for cookies, links and stations. Only their hashes are stored."""

import hashlib
import secrets


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def new_token() -> tuple[str, str]:
    """A fresh secret and its hash."""
    token = secrets.token_hex(24)
    return token, token_hash(token)
