"""Bearer tokens. The first of FRONTDESK_TOKEN_KEYS signs; any of them verifies."""

import hashlib
import time
from datetime import timedelta

import jwt
from pydantic import Field, ValidationError

from frontdesk_events.base import Id, Model
from frontdesk_events.identity import Owner, Patient, Role
from frontdesk_service.settings import MIN_SECRET_LENGTH, ConfigurationError, secret

AUDIENCE = "frontdesk"
MAX_PATIENTS = 20


class Principal(Model):
    owner: Owner
    role: Role
    scene: Id
    patients: tuple[Patient, ...] = Field(max_length=MAX_PATIENTS)

    def acts_for(self, patient_id: str) -> bool:
        return any(patient.id == patient_id for patient in self.patients)


class InvalidToken(Exception):
    pass


class TokenKeys:
    def __init__(self, keys: list[str]) -> None:
        if min(map(len, keys)) < MIN_SECRET_LENGTH:
            raise ConfigurationError(f"a token key has under {MIN_SECRET_LENGTH} characters")
        self._keys = {hashlib.sha256(key.encode()).hexdigest()[:8]: key for key in keys}

    @classmethod
    def from_environment(cls) -> "TokenKeys":
        return cls(secret("FRONTDESK_TOKEN_KEYS").split(","))

    def issue(self, principal: Principal, lifetime: timedelta) -> str:
        key_id, key = next(iter(self._keys.items()))
        claims = principal.owner.model_dump() | principal.model_dump(exclude={"owner"})
        claims |= {"aud": AUDIENCE, "exp": int(time.time() + lifetime.total_seconds())}
        return jwt.encode(claims, key, algorithm="HS256", headers={"kid": key_id})

    def verify(self, token: str) -> tuple[Principal, int]:
        """Who the token names, and when it expires."""
        try:
            key = self._keys.get(jwt.get_unverified_header(token).get("kid", ""))
            if key is None:
                raise InvalidToken("The token was signed with an unknown key.")
            claims = jwt.decode(
                token, key, algorithms=["HS256"], audience=AUDIENCE, options={"require": ["exp"]}
            )
            return Principal.model_validate(claims | {"owner": claims}), claims["exp"]
        except jwt.ExpiredSignatureError:
            raise InvalidToken("The token has expired.") from None
        except (jwt.InvalidTokenError, ValidationError):
            raise InvalidToken("The token is not valid.") from None
