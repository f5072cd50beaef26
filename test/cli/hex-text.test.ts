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

test.each([
  "00000000: 0302 2307 0000 0100 0b00 0800 4800 0000  ..#.........H...",
  "00000000  03 02 23 07 00 00 01 00  0b 00 08 00 48 00 00 00  |..#.........H...|",
  "0000000 001003 003443 000000 000001",
  "  .spirv(0x7a001000)[0000]: 07230203 00010000 0008000b 00000048",
])("a dump with offsets is named for what it is: %s", (text) =>
  expect(cli(["info", path("dump.txt", `${text}\n`)])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/hex dump.*xxd -r/),
  }),
);
