"""How a partner signs a request: RFC 9421 with HMAC-SHA256, covering the body."""

import hmac
import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

from http_message_signatures import (
    HTTPMessageSignaturesException,
    HTTPMessageSigner,
    HTTPMessageVerifier,
    HTTPSignatureAlgorithm,
    HTTPSignatureKeyResolver,
)
from http_message_signatures.algorithms import HMAC_SHA256

# Not the scheme or the host, which a proxy changes.
COVERED = ("@method", "@path", "@query", "content-digest")
# How far `created` may be from now, either way: a partner's clock may be fast or slow.
MAX_SKEW = timedelta(minutes=5)
MAX_NONCE_LENGTH = 128


class InvalidSignature(Exception):
    """The message is safe to show: it does not tell an unknown key id from a wrong key."""


@dataclass(frozen=True, slots=True)
class Signed:
    key_id: str
    nonce: str


def sign(method: str, url: str, body: bytes, *, key_id: str, key: str) -> dict[str, str]:
    """The headers to send with the request. Each call has a new nonce, so sign every retry."""
    headers: dict[str, str] = {}
    signer = HTTPMessageSigner(signature_algorithm=HMAC_SHA256, key_resolver=_Keys(lambda _: [key]))
    signer.sign(
        _Request(method, url, headers),
        key_id=key_id,
        nonce=secrets.token_urlsafe(16),
        label="partner",
        covered_component_ids=COVERED,
        body=body,
    )
    return headers


def verify(
    method: str,
    url: str,
    headers: Mapping[str, str],
    body: bytes,
    keys: Callable[[str], Sequence[str]],
) -> Signed:
    """Who signed the request. A replay verifies too: the caller refuses a nonce it has seen."""
    verifier = HTTPMessageVerifier(signature_algorithm=_AnyKey, key_resolver=_Keys(keys))
    verifier.max_clock_skew = MAX_SKEW
    try:
        [result] = verifier.verify(
            _Request(method, url, headers), max_age=None, require_components=COVERED, body=body
        )
    except HTTPMessageSignaturesException as error:
        raise InvalidSignature(str(error)) from None
    if time.time() - int(result.parameters["created"]) > MAX_SKEW.total_seconds():
        raise InvalidSignature("The signature's age is over five minutes; check the signer's clock")
    if not result.nonce or len(result.nonce) > MAX_NONCE_LENGTH:
        raise InvalidSignature(f"The signature needs a nonce of 1 to {MAX_NONCE_LENGTH} characters")
    return Signed(key_id=str(result.parameters["keyid"]), nonce=result.nonce)


@dataclass(frozen=True, slots=True)
class _Request:
    method: str
    url: str
    headers: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class _Keys(HTTPSignatureKeyResolver):
    keys: Callable[[str], Sequence[str]]

    def resolve_public_key(self, key_id: str) -> Sequence[str]:
        return self.keys(key_id)

    def resolve_private_key(self, key_id: str) -> bytes:
        return self.keys(key_id)[0].encode()


class _AnyKey(HTTPSignatureAlgorithm):
    """HMAC-SHA256 under any of an id's keys. An unknown id fails exactly as a wrong key does."""

    algorithm_id = HMAC_SHA256.algorithm_id

    def __init__(self, public_key: Sequence[str]) -> None:
        self._keys = public_key

    def verify(self, signature: bytes, message: bytes) -> None:
        expected = (hmac.digest(key.encode(), message, "sha256") for key in self._keys)
        if not any(hmac.compare_digest(signature, candidate) for candidate in expected):
            raise InvalidSignature("The signature matches no key of this key id")
