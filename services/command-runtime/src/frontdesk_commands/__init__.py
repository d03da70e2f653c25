"""The only writer to the hospital system: policy, commands, holds and the audit log."""
