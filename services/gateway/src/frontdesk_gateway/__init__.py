"""The door for terminals: identity, conversations, numbered event streams and read models."""
