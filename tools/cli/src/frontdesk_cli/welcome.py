"""What `frontdesk up` prints when the stack is ready: links and commands that work as they are."""

import os
import shutil
import sys
from datetime import timedelta

from frontdesk_cli.home import Home
from frontdesk_cli.identity import DEFAULTS
from frontdesk_cli.tokens import principal
from frontdesk_service.tenants import Config, Tenant
from frontdesk_service.tokens import TokenKeys

LINK_LIFETIME = timedelta(hours=12)
# Each page's path, role and user.
PAGES = {
    "Patient": ("/", "patient", "guest"),
    "Kiosk": ("/", "patient", "kiosk"),
    "Staff": ("/staff", "staff", "staff"),
    "Operations": ("/ops", "ops", "ops"),
}
SENTENCES = ("提醒我明天上午9点交实验报告", "明天上午呼吸科主任医师的号", "第一个", "确认")


def welcome(home: Home, config: Config, detach: bool) -> str:
    url, name = os.environ["FRONTDESK_GATEWAY_URL"], _preferred("tenant", list(config.tenants))
    tenant, keys = config.tenants[name], TokenKeys.from_environment()
    command = "frontdesk" if shutil.which("frontdesk") else os.path.relpath(sys.argv[0])
    paragraphs = [f"\nfrontdesk is ready at {url}"]
    for page, (path, role, user) in PAGES.items():
        link = f'add "{role}" to the roles of a partner of {name}'
        if claims := _claims(name, tenant, role):
            is_kiosk = page == "Kiosk"
            if is_kiosk and "kiosk" in tenant.scenes:
                claims["scene"] = "kiosk"
            patients = [] if is_kiosk else [f"{user}=本人"]
            named = principal(patients, is_kiosk, user=user, role=role, **claims)
            link = f"{url}{path}#token={keys.issue(named, LINK_LIFETIME)}"
        paragraphs.append(f"  {page:<13}{link}")
    if claims := _claims(name, tenant, "patient"):
        flags = "".join(f" --{key} {v}" for key, v in claims.items() if v != DEFAULTS[key])
        lines = (f"  {command} chat{flags} {sentence}" for sentence in SENTENCES)
        paragraphs += ("Or talk to it from a shell:", "\n".join(lines))
    how_to_stop = f"`{command} down`" if detach else "Ctrl-C"
    paragraphs.append(f"Data and logs are in {home.path}. {how_to_stop} stops it and keeps them.")
    return "\n\n".join(paragraphs)


def _claims(name: str, tenant: Tenant, role: str) -> dict[str, str] | None:
    """None if no partner may issue that role."""
    if not (partners := [key for key, each in tenant.partners.items() if role in each.roles]):
        return None
    partner = _preferred("partner", partners)
    return DEFAULTS | {
        "tenant": name,
        "partner": partner,
        "project": _preferred("project", list(tenant.partners[partner].projects)),
        "scene": _preferred("scene", list(tenant.scenes)),
    }


def _preferred(claim: str, configured: list[str]) -> str:
    return DEFAULTS[claim] if DEFAULTS[claim] in configured or not configured else configured[0]
