import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { cli, scratch } from "../support/command.js";
import { inlinedShader } from "../support/modules.js";

const path = scratch();
const { bytes } = inlinedShader();
const hex = (value: number, digits: number) => value.toString(16).padStart(digits, "0");
const words = Array.from(new Uint32Array(bytes.buffer), (word) => hex(word, 8));
const pairs = Array.from(bytes, (byte) => hex(byte, 2));

test.each([
  ["bytes with spaces", pairs.join(" ")],
  ["xxd -p", pairs.join("").replace(/.{60}/g, "$&\n")],
  ["bare words", words.join("\r\n")],
  ["escapes", pairs.map((pair) => `\\x${pair}`).join("")],
  ["C++", `namespace gpu {\nconstexpr std::array<uint32_t, 9> code{ ${words.map((word) => `0x${word}u`)} };\n}`],
  ["Rust words", `pub const CODE: [u32; 9] = [${words.map((word) => `0x${word.replace(/..../, "$&_")}_u32`)},];`],
  ["Rust bytes", `static CODE: &[u8] = &[${[...bytes].join(", ")}];`],
])("a module is read from %s", (name, text) =>
  expect(cli(["info", path(name, text), "--json"]).json().modules[0].hashes.sha256).toBe(
    createHash("sha256").update(bytes).digest("hex"),
  ),
);
