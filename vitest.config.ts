import { defineConfig } from "vitest/config";

const project = (name: string, include: string[], exclude: string[] = []) => ({
  test: { name, include, exclude, isolate: name !== "unit", testTimeout: 240_000, hookTimeout: 240_000 },
});
const SEPARATE = ["conformance", "browser", "package", "toolchains", "frameworks"];

export default defineConfig({
  test: {
    maxWorkers: "100%",
    projects: [
      project(
        "unit",
        ["test/**/*.test.ts"],
        SEPARATE.map((name) => `test/${name}/**`),
      ),
      ...SEPARATE.map((name) => project(name, [`test/${name}/**/*.test.ts`])),
    ],
  },
});
