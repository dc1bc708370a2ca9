import { defineConfig } from "vitest/config";

const LIVE = "test/**/*.live.test.ts";

export default defineConfig({
  // Node 20 and 22 can't run `await using`.
  oxc: { target: "node20" },
  test: {
    globalSetup: "test/private-state.ts",
    projects: [
      { extends: true, test: { name: "unit", include: ["test/**/*.test.ts"], exclude: [LIVE], testTimeout: 60_000 } },
      {
        extends: true,
        // Live tests measure real links, so each file has the machine to itself.
        test: {
          name: "live",
          include: [LIVE],
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
    ],
  },
});
