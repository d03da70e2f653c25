import { Refusal } from "../client.js";
import { endIfSignedOut } from "../shared/shell.js";

/**
 * Follows a stream while the tab shows, and catches up when it shows again. Over HTTP/1.1 a
 * browser has six connections for a host, which three idle tabs would otherwise use up.
 */
export function followWhileVisible(client, path, after, take, until) {
  let open;

  async function reopen() {
    open?.abort();
    if (document.hidden) return;
    open = new AbortController();
    try {
      for await (const event of client.follow(path, after, open.signal)) {
        if (until.aborted) return;
        after = event.id ?? after;
        take(event);
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      endIfSignedOut(error);
    }
  }

  document.addEventListener("visibilitychange", reopen, { signal: until });
  until.addEventListener("abort", () => open?.abort());
  reopen();
}
