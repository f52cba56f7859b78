import { defineConfig } from "vitest/config";

// Separate from vite.config.ts, because a production build does not install vitest.
export default defineConfig({
  test: { environment: "happy-dom", setupFiles: "tests/setup.ts", isolate: false },
});
