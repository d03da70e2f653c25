"""Clients for OpenAI-compatible servers and FastGPT."""
