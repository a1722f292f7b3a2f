import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  worker: { format: "es" },
  // The WebAssembly is inside the scripts.
  build: {
    target: "es2022",
    cssTarget: "chrome123",
    chunkSizeWarningLimit: 1500,
    license: { fileName: "licenses.txt" },
  },
});
