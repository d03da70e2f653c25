// A client for the frontdesk API. It depends on nothing, so a terminal can copy it as it is.

// The gateway pings an open stream every 15 s, so a longer silence is a dead connection.
const SILENCE_MS = 40_000;
const REQUEST_MS = 15_000;
const LONGEST_PAUSE_MS = 8_000;

/** The desk said no, in a problem document. Any other error leaves the outcome open. */
export class Refusal extends Error {
  constructor(status, { code, detail }, retryAfterSeconds) {
    super(detail);
    Object.assign(this, { status, code, retryAfterSeconds });
  }
}

export class Client {
  constructor(baseUrl, token) {
    Object.assign(this, { baseUrl, token });
  }

  async get(path, signal) {
    return (await this.#request(path, { signal })).json();
  }

  async delete(path) {
    await this.#request(path, { method: "DELETE" });
  }

  async post(path, body, headers) {
    const response = await this.#request(path, { method: "POST", body, headers });
    return response.status === 204 ? null : response.json();
  }

  /**
   * Takes one turn, and yields its events as `{id, name, data}`. A broken stream is sent again
   * under the same key, which replays the turn and writes nothing: drop the ids you have seen.
   */
  async *turn(body, key, signal) {
    const request = { method: "POST", body, headers: { "Idempotency-Key": key } };
    for await (const event of this.#persist("agent/chat", () => request, signal)) {
      yield event;
      if (event.name === "completed") return;
    }
  }

  /** Yields a stream's stored events after the id `after`, each once, until `signal` aborts. */
  async *follow(path, after, signal) {
    const request = () => ({ headers: { "Last-Event-ID": String(after) } });
    for await (const event of this.#persist(path, request, signal)) {
      after = event.id ?? after;
      yield event;
    }
  }

  /** Reopens a stream for as long as trying again could help. Adds `connected`, `disconnected`. */
  async *#persist(path, request, signal) {
    for (let failures = 0; !signal.aborted; failures++) {
      let pause = 0;
      try {
        for await (const event of this.#stream(path, request(), signal)) {
          if (event.name === "connected") failures = 0;
          yield event;
        }
      } catch (error) {
        if (signal.aborted) return;
        if (error instanceof Refusal) {
          if (!error.retryAfterSeconds) throw error;
          pause = error.retryAfterSeconds * 1000;
        }
        yield { name: "disconnected" };
      }
      pause += Math.min(250 * 2 ** failures, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);
      await new Promise((resume) => setTimeout(resume, pause));
    }
  }

  // EventSource can neither POST nor send a bearer token, so the stream is read by hand.
  async *#stream(path, request, signal) {
    const connection = new AbortController();
    const hangUp = () => connection.abort();
    let watchdog = setTimeout(hangUp, SILENCE_MS);
    signal.addEventListener("abort", hangUp);
    try {
      const response = await this.#request(path, { ...request, signal: connection.signal });
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      yield { name: "connected" };
      for (let rest = "", chunk; !(chunk = await reader.read()).done;) {
        clearTimeout(watchdog);
        watchdog = setTimeout(hangUp, SILENCE_MS);
        const blocks = (rest + chunk.value).split("\n\n");
        rest = blocks.pop();
        yield* blocks.filter((block) => !block.startsWith(":")).map(parseEvent);
      }
    } finally {
      clearTimeout(watchdog);
      signal.removeEventListener("abort", hangUp);
      hangUp();
    }
  }

  async #request(path, { method, body, headers, signal = AbortSignal.timeout(REQUEST_MS) } = {}) {
    const response = await fetch(new URL(path, this.baseUrl), {
      method,
      signal,
      cache: "no-store",
      body: body && JSON.stringify(body),
      headers: {
        Authorization: `Bearer ${this.token}`,
        ...(body && { "Content-Type": "application/json" }),
        ...headers,
      },
    });
    if (response.ok) return response;
    if (response.headers.get("Content-Type") !== "application/problem+json") {
      throw new Error(`HTTP ${response.status} from something in front of the desk`);
    }
    const retryAfter = Number(response.headers.get("Retry-After"));
    throw new Refusal(response.status, await response.json(), retryAfter);
  }
}

/** An Idempotency-Key. `crypto.randomUUID` would need HTTPS, which a lobby network may lack. */
export function newKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

function parseEvent(block) {
  const fields = Object.fromEntries(block.split("\n").map((line) => line.split(/: (.*)/s, 2)));
  return { id: fields.id && Number(fields.id), name: fields.event, data: JSON.parse(fields.data) };
}
