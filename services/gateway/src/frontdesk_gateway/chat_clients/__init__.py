"""The desk for OpenAI clients, which send no conversation id, only the whole history again."""
