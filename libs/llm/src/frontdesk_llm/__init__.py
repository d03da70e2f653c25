"""Asking a tenant's model, safely. Nothing that it answers is a fact until a service checks it."""
