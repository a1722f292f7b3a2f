// Runs the compiler's tools, away from the page.

import { TweenError } from "../../../web/src/error.js";
import { Machine } from "../../../web/src/machine.js";
import { messageOf } from "../support.js";
import type { Answer, Request } from "./protocol.js";
import packed from "./wasm.js";

const loading = Machine.load(packed);

async function answer({ name, json, bytes }: Request): Promise<Answer> {
  try {
    const reply = (await loading).call(name, [JSON.stringify(json), bytes]);
    return { json: JSON.parse(reply.text()), bytes: reply.bytes() };
  } catch (error) {
    const isFatal = error instanceof TweenError && error.code === "outOfMemory";
    return { error: isFatal ? "it needs more memory than a page can have" : messageOf(error), isFatal };
  }
}

onmessage = async (event: MessageEvent<Request>) => postMessage(await answer(event.data));
