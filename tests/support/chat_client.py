"""A chat client: it sends the whole history with each message, and no conversation id."""

from openai import AsyncOpenAI


class ChatClient:
    def __init__(self, terminal, *, messages=(), stream=True, model="frontdesk", **options):
        self.terminal, self.messages = terminal, list(messages)
        self.client = AsyncOpenAI(base_url=f"{terminal.url}/v1", api_key=terminal.token)
        self._options = {"stream": stream, "model": model, **options}

    async def say(self, words):
        """Afterwards, `pieces` and `reasoning` hold how the reply came."""
        messages = [*self.messages, {"role": "user", "content": words}]
        got = await self.client.chat.completions.create(messages=messages, **self._options)
        if self._options["stream"]:
            choices = [chunk.choices[0] async for chunk in got]
            parts = [choice.delta for choice in choices]
        else:
            choices = got.choices
            parts = [choices[0].message]
        assert choices[-1].finish_reason == "stop"
        self.pieces = [part.content for part in parts if part.content]
        self.reasoning = "".join(getattr(part, "reasoning_content", "") for part in parts)
        reply = "".join(self.pieces)
        self.messages = [*messages, {"role": "assistant", "content": reply}]
        return reply
