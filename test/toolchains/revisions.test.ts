// Three commits of a real shader, stripped by parallel jobs into stores that are merged by copying, and then served.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { preview } from "vite";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { cliAsync, scratch } from "../support/command.js";
import { placesIn } from "../support/logs.js";
import { SOURCES } from "../support/toolchains.js";
import { mustRun, spirvDis } from "../support/tools.js";

const path = scratch();
const REVISIONS = [0, 1, 2];
const source = (revision: number) =>
  readFileSync(`${SOURCES}/scatter.comp`, "utf8").replace("\n", `\n${"// A comment.\n".repeat(revision)}`);

beforeAll(async () => {
  const jobs = REVISIONS.map((revision) => {
    const folder = path(`job-${revision}`);
    path(`job-${revision}/scatter.comp`, source(revision));
    mustRun(
      "glslang",
      ["--quiet", "-gVS", "--target-env", "vulkan1.2", "scatter.comp", "-o", "scatter.spv"],
      undefined,
      folder,
    );
    return [
      "strip",
      folder,
      "-o",
      `${folder}/shipped`,
      "--store",
      `${folder}/symbols`,
      "--build",
      `commit-${revision}`,
    ];
  });
  expect((await Promise.all(jobs.map((job) => cliAsync(job)))).map(({ status }) => status)).toEqual([0, 0, 0]);
  for (const revision of REVISIONS) cpSync(path(`job-${revision}/symbols`), path("site/symbols"), { recursive: true });
  path("site/index.html", "<!doctype html><title>Home</title>");
});

async function nginx() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${path(kind)};`,
  );
  const settings = `${process.getuid() === 0 ? "user root;" : ""} daemon off; master_process off; pid ${path("pid")}; events {}
    http { access_log off; gzip on; gzip_types *; ${temporary.join(" ")}
      server { listen 127.0.0.1:${port}; root ${path("site")}; location / { try_files $uri /index.html; } } }`;
  const server = spawn("nginx", ["-c", path("nginx.conf", settings), "-e", path("nginx.log")]);
  onTestFinished(() => void server.kill());
  await expect.poll(() => fetch(`http://127.0.0.1:${port}/`).then(({ ok }) => ok), { timeout: 20_000 }).toBe(true);
  return `http://127.0.0.1:${port}/`;
}

async function vite() {
  const server = await preview({
    root: path(""),
    configFile: false,
    build: { outDir: "site" },
    preview: { host: "127.0.0.1", port: 0 },
  });
  onTestFinished(() => server.close());
  return server.resolvedUrls.local[0];
}

test.each([
  ["nginx", nginx],
  ["Vite", vite],
])("each revision gets its own lines from %s", async (_, serve) => {
  const store = ["--store", `${await serve()}symbols`, "--json"];
  for (const revision of REVISIONS) {
    const shipped = path(`job-${revision}/shipped/scatter.spv`);
    const line = source(revision).split("* 0.5")[0].split("\n").length;
    const [instruction, id] = /(%\d+) = OpFMul .*/.exec(spirvDis(readFileSync(shipped), "--raw-id")) ?? [];
    expect(JSON.parse((await cliAsync(["lookup", shipped, id, ...store])).stdout)).toMatchObject([{ line }]);
    for (const from of [[path(`job-${revision}/shipped`)], ["--build", `commit-${revision}`]])
      expect(placesIn((await cliAsync(["symbolize", ...from, ...store], `${instruction}\n`)).stdout)).toEqual([
        `scatter.comp:${line}`,
      ]);
  }
  expect(JSON.parse((await cliAsync(["lookup", "deadbeef", "1", ...store])).stdout).error.code).toBe("not-in-store");
});
