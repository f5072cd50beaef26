import { defineConfig } from "vitest/config";

const SEPARATE = ["conformance", "browser", "package", "toolchains", "frameworks"];
const TIMEOUTS = { testTimeout: 240_000, hookTimeout: 240_000 };

const unit = {
  name: "unit",
  include: ["test/**/*.test.ts"],
  exclude: SEPARATE.map((name) => `test/${name}/**`),
  tags: [{ name: "stress", description: "Races or kills processes, or reads huge or fuzzed inputs." }],
  isolate: false,
  // Node's own loader runs the suite faster than Vite's module runner.
  experimental: { viteModuleRunner: false, nodeLoader: false },
  execArgv: ["--import", "tsx"],
  // Reading a machine's extra certificates triples the time that Node takes to start, and no unit test uses TLS.
  env: { NODE_EXTRA_CA_CERTS: "" },
};
const separate = SEPARATE.map((name) => ({ name, include: [`test/${name}/**/*.test.ts`] }));

export default defineConfig({
  test: {
    maxWorkers: "100%",
    projects: [unit, ...separate].map((project) => ({ test: { ...project, ...TIMEOUTS } })),
  },
});
