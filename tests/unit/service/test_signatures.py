import base64
import hashlib
import hmac
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frontdesk_service.signatures import InvalidSignature, Signed, sign, verify

URL = "https://desk.example/partner/tokens?project=lobby"
BODY = '{"user": "王芳"}'.encode()
OLD_KEY, NEW_KEY = "o" * 32, "n" * 32
ALL = ("@method", "@path", "@query", "content-digest")


def keys(key_id):
    return {"demo/local": [NEW_KEY, OLD_KEY], "demo/other": ["x" * 32]}.get(key_id, [])


def signed(key=NEW_KEY, key_id="demo/local", body=BODY):
    return sign("POST", URL, body, key_id=key_id, key=key)


def signed_from_the_rfc(*, age=0, covered=ALL, nonce="n-1"):
    """What a partner with no signing library would write."""
    digest = f"sha-256=:{base64.b64encode(hashlib.sha256(BODY).digest()).decode()}:"
    values = dict(zip(ALL, ["POST", "/partner/tokens", "?project=lobby", digest], strict=True))
    names = " ".join(f'"{name}"' for name in covered)
    parameters = f'({names});created={int(time.time()) - age};keyid="demo/local"'
    if nonce is not None:
        parameters += f';nonce="{nonce}"'
    lines = [f'"{name}": {values[name]}' for name in covered]
    base = "\n".join([*lines, f'"@signature-params": {parameters}'])
    mac = base64.b64encode(hmac.digest(NEW_KEY.encode(), base.encode(), "sha256")).decode()
    return {
        "content-digest": digest,
        "signature-input": f"s={parameters}",
        "signature": f"s=:{mac}:",
    }


def refusal(headers, method="POST", url=URL, body=BODY):
    with pytest.raises(InvalidSignature) as raised:
        verify(method, url, headers, body, keys)
    return str(raised.value)


@pytest.mark.parametrize("key", [NEW_KEY, OLD_KEY])
@pytest.mark.parametrize("body", [BODY, b""])
def test_any_key_in_rotation_verifies(key, body):
    assert verify("POST", URL, signed(key, body=body), body, keys).key_id == "demo/local"


def test_a_signature_made_without_our_code_verifies():
    headers = signed_from_the_rfc(age=280)

    assert verify("POST", URL, headers, BODY, keys) == Signed("demo/local", "n-1")


@pytest.mark.parametrize("seconds_fast", [10, 280])
def test_a_partner_whose_clock_is_fast_is_accepted(seconds_fast):
    assert verify("POST", URL, signed_from_the_rfc(age=-seconds_fast), BODY, keys).nonce == "n-1"


def test_every_signature_has_its_own_nonce():
    assert len({verify("POST", URL, signed(), BODY, keys).nonce for _ in range(3)}) == 3


def test_a_proxy_may_change_the_scheme_and_host():
    behind = URL.replace("https://desk.example", "http://gateway:8000")

    assert verify("POST", behind, signed(), BODY, keys).key_id == "demo/local"


@pytest.mark.parametrize(
    "change",
    [
        {"method": "PUT"},
        {"url": URL.replace("tokens", "notices")},
        {"url": URL.replace("lobby", "ward")},
        {"url": "http://[broken/partner/tokens"},
        {"body": b"{}"},
        {"body": b""},
    ],
)
def test_a_changed_request_is_refused(change):
    assert refusal(signed(), **change)


def test_an_unknown_id_looks_like_a_wrong_key():
    assert refusal(signed(key_id="demo/nobody")) == refusal(signed(key_id="demo/other")) != ""


@pytest.mark.parametrize(("age", "cause"), [(310, "age"), (-310, "future")])
def test_a_signature_outside_its_five_minutes_is_refused(age, cause):
    assert cause in refusal(signed_from_the_rfc(age=age))


@pytest.mark.parametrize("omitted", ALL)
def test_a_signature_must_cover_every_component(omitted):
    covered = [name for name in ALL if name != omitted]

    assert omitted in refusal(signed_from_the_rfc(covered=covered))


@pytest.mark.parametrize("nonce", [None, "", "n" * 129])
def test_a_signature_needs_a_nonce_that_can_be_stored(nonce):
    assert "nonce" in refusal(signed_from_the_rfc(nonce=nonce))


def test_an_unsigned_request_is_told_which_header_it_lacks():
    assert "Signature-Input" in refusal({})


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    name=st.sampled_from(["content-digest", "signature-input", "signature"]),
    at=st.integers(0, 150),
    junk=st.text(min_size=1, max_size=5),
)
def test_a_damaged_header_is_refused_or_means_the_same(name, at, junk):
    headers = signed_from_the_rfc()
    headers[name] = headers[name][:at] + junk + headers[name][at + 1 :]

    try:
        assert verify("POST", URL, headers, BODY, keys) == Signed("demo/local", "n-1")
    except InvalidSignature as error:
        assert str(error)
