import re

from frontdesk_cli.home import Home
from frontdesk_cli.welcome import welcome
from frontdesk_service.tenants import Config
from frontdesk_service.tokens import TokenKeys


def test_each_link_and_command_fits_the_configured_partners(tmp_path, monkeypatch):
    monkeypatch.setenv("FRONTDESK_GATEWAY_URL", "http://127.0.0.1:8000")
    monkeypatch.setenv("FRONTDESK_HOSPITAL_URL", "http://127.0.0.1:8001")
    monkeypatch.setenv("FRONTDESK_TOKEN_KEYS", "k" * 32)
    partners = {"app": {"key_envs": ["A"]}, "desk": {"key_envs": ["B"], "roles": ["staff"]}}
    config = Config.model_validate({"tenants": {"city": {"partners": partners}}})

    printed = welcome(Home(tmp_path), config, detach=True)

    keys = TokenKeys.from_environment()
    holders = [keys.verify(token)[0] for token in re.findall(r"#token=(\S+)", printed)]
    assert [(each.role, each.owner.partner) for each in holders] == [
        *[("patient", "app")] * 2,
        ("staff", "desk"),
    ]
    assert 'add "ops" to the roles of a partner of city' in printed
    assert "chat --tenant city --partner app 确认" in printed
