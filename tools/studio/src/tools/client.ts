import type { Answer, Protocol, Request } from "./protocol.js";

const MOST_SECONDS = 20;

/** Calls the compiler's tools in turn, in a worker. One that takes too long is stopped, and the next gets a new worker. */
class Tools {
  private worker?: Worker;
  private last: Promise<unknown> = Promise.resolve();

  async call<K extends keyof Protocol>(
    name: K,
    json: Protocol[K][0],
    bytes: Uint8Array = new Uint8Array(),
  ): Promise<{ json: Protocol[K][1]; bytes: Uint8Array<ArrayBuffer> }> {
    const sent = this.last.then(() => this.send({ name, json, bytes }));
    this.last = sent;
    const answer = await sent;
    if ("error" in answer) throw new Error(answer.error);
    return answer as { json: Protocol[K][1]; bytes: Uint8Array<ArrayBuffer> };
  }

  private async send(request: Request): Promise<Answer> {
    const worker = (this.worker ??= new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }));
    let timer = 0;
    const answer = await new Promise<Answer>((resolve) => {
      const fail = (error: string): void => resolve({ error, isFatal: true });
      timer = setTimeout(() => fail(`the compiler was stopped after ${MOST_SECONDS} seconds`), 1000 * MOST_SECONDS);
      worker.onerror = () => fail("the compiler could not be loaded");
      worker.onmessage = (event: MessageEvent<Answer>) => resolve(event.data);
      worker.postMessage(request);
    });
    clearTimeout(timer);
    if ("error" in answer && answer.isFatal) {
      worker.terminate();
      this.worker = undefined;
    }
    return answer;
  }
}

/** For what the editor waits for. A long build does not hold it up. */
export const languageTools = new Tools();
export const buildTools = new Tools();
