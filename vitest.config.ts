import { defineConfig } from "vitest/config";

const SEPARATE = ["conformance", "browser", "package", "toolchains", "frameworks"];
const TIMEOUTS = { testTimeout: 240_000, hookTimeout: 240_000 };

const unit = {
  name: "unit",
  include: ["test/**/*.test.ts"],
  exclude: SEPARATE.map((name) => `test/${name}/**`),
  isolate: false,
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
