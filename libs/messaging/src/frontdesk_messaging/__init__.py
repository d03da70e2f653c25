"""Load, decide, commit together: the consumer, unit of work, inbox and outbox."""
