"""Whose certificates an outgoing connection accepts."""

import os
import ssl
from functools import cache
from typing import Literal

from frontdesk_service.settings import CA_FILE, ConfigurationError


def trusted() -> ssl.SSLContext | Literal[True]:
    """For aiohttp's `ssl` and httpx's `verify`: the system's CAs, and the hospital's if named."""
    path = os.environ.get(CA_FILE)
    return _with_authority(path) if path else True


@cache
def _with_authority(path: str) -> ssl.SSLContext:
    context = ssl.create_default_context()
    try:
        context.load_verify_locations(path)
    except OSError as error:
        raise ConfigurationError(f"{CA_FILE}: cannot use {path}: {error.strerror}") from None
    return context
