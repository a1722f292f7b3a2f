// Starts the studio, or says why this browser cannot.

import { byId, fill, h } from "./dom.js";
import { messageOf } from "./support.js";

import("./studio.js").catch((error: unknown) => {
  const needs = "It needs a browser of 2024 or later, with WebAssembly.";
  fill(byId("stage-note"), h("b", {}, "The studio cannot start"), `${needs} ${messageOf(error)}`);
});
