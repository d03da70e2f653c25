"""Notes, drafts awaiting an answer, and reminders."""
