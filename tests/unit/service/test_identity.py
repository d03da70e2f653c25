from datetime import timedelta

import jwt
import pytest

from frontdesk_service.settings import ConfigurationError
from frontdesk_service.tenants import load_config
from frontdesk_service.tokens import InvalidToken, Principal, TokenKeys
from tests.support.builders import OWNER, PATIENT

OLD, NEW = "o" * 32, "n" * 32
PRINCIPAL = Principal(owner=OWNER, role="patient", scene="web", patients=(PATIENT,))
TENANT = """
[tenants.demo.hospital]
url = "http://127.0.0.1:1"
[tenants.demo.partners.his]
key_envs = ["HIS_KEY"]
"""


def test_a_token_outlives_a_rotation_but_not_its_key():
    token = TokenKeys([OLD]).issue(PRINCIPAL, timedelta(minutes=1))

    assert TokenKeys([NEW, OLD]).verify(token)[0] == PRINCIPAL
    with pytest.raises(InvalidToken, match="unknown key"):
        TokenKeys([NEW]).verify(token)


def test_expired_and_unsigned_tokens_are_refused():
    keys = TokenKeys([OLD])
    good = keys.issue(PRINCIPAL, timedelta(minutes=1))
    claims = jwt.decode(good, options={"verify_signature": False})
    unsigned = jwt.encode(claims, None, headers=jwt.get_unverified_header(good) | {"alg": "none"})

    for token in (keys.issue(PRINCIPAL, timedelta(seconds=-1)), unsigned, "", "a.b.c"):
        with pytest.raises(InvalidToken):
            keys.verify(token)


def test_a_configuration_saved_by_notepad_reads_the_same(tmp_path):
    (tmp_path / "plain").write_text(TENANT)
    (tmp_path / "windows").write_text(TENANT, encoding="utf-8-sig", newline="\r\n")

    assert load_config(tmp_path / "windows") == load_config(tmp_path / "plain")


@pytest.mark.parametrize(
    ("addition", "cause"),
    [
        ("[tenants.demo.booking]\nhold_seconds = 901", "hold_seconds: .* 900"),
        ("[tenants.demo.booking]\nrisk_level = 'L1'", "risk_level: Extra"),
        ("[tenants.demo]\ntimezone = 'Mars/Base'", "timezone"),
        ("[tenants.demo.engine]\nkind = 'openai'", "needs a url"),
        ("oops", "line 6"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, addition, cause):
    (tmp_path / "config").write_text(TENANT + addition + "\n")

    with pytest.raises(ConfigurationError, match=cause):
        load_config(tmp_path / "config")
