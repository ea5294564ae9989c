import { defineConfig } from "vitest/config";

// These files do not end in .test.ts, so that `npm test` passes them over.
export default defineConfig({
  cacheDir: "../../node_modules/.vite",
  test: { include: ["*.clients.ts"], setupFiles: ["../support/isolate.ts"], testTimeout: 120_000 },
});
