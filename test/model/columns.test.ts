// The numbers that reports work with in place of strings and objects.
import { expect, test } from "vitest";
import { decodeSync } from "../../src/entry/index.js";
import { NameColumn, NO_NAME, SEVERAL_NAMES } from "../../src/export/name-column.js";
import { PairTable } from "../../src/export/pair-table.js";
import { TextTable } from "../../src/export/text-table.js";
import { graphModule } from "../support/modules.js";

function named(abs: string[], floor: string[] = []) {
  const records = Object.entries({ abs, floor }).flatMap(([id, names]) =>
    names.map((name) => `DebugOperation %g $"${name}" %${id}`),
  );
  const { bytes, ids } = graphModule(['%g = DebugGraph %graph $"main"', ...records].join("\n"));
  const { code } = decodeSync(bytes).modules[0];
  return { code, abs: code.rowOf(ids.abs), floor: code.rowOf(ids.floor) };
}

test("pairs keep their numbers as the table grows", () => {
  const table = new PairTable();
  const numbers = Array.from({ length: 5000 }, (_, at) => at);
  expect(numbers.map((at) => table.add(at % 7, -at | 0))).toEqual(numbers);
  expect(numbers.map((at) => table.find(at % 7, -at | 0))).toEqual(numbers);
  expect(table.find(1, 0)).toBe(-1);
});

test("a text has one number, whether it is a string or lies in either module", () => {
  const names = ["a", "abc", "abcd", "abcde", "层", "é;x", "x".repeat(400)];
  const sides = [named(names), named(names.toReversed())];
  const texts = new TextTable(sides.map(({ code }) => code));
  const early = texts.add("abcd");
  const [first, second] = sides.map(({ code, abs }) => new NameColumn(code, texts, "names").all(abs));
  expect(first.map((number) => texts.text(number))).toEqual(names);
  expect(second.toReversed()).toEqual(first);
  expect(names.map((name) => texts.find(name))).toEqual(first);
  expect(first[2]).toBe(early);
  expect(texts.find("ab")).toBe(-1);
});

test("texts that share a hash stay apart", () => {
  // Among this many, about eighty pairs share their 29 bits.
  const texts = new TextTable([]);
  for (let at = 0; at < 300_000; at++) texts.add(`layer/${at * 7919}/conv`);
  expect(texts.count).toBe(300_000);
});

test("a row has each of its names once, in module order", () => {
  const { code, abs, floor } = named(["b", "a;c", "b"], ["b"]);
  const texts = new TextTable([code]);
  const names = new NameColumn(code, texts, "names");
  expect(names.all(abs).map((name) => [texts.text(name), texts.isPlain(name)])).toEqual([
    ["b", true],
    ["a;c", false],
  ]);
  expect([abs, floor, 0].map((row) => names.only(row))).toEqual([SEVERAL_NAMES, texts.find("b"), NO_NAME]);
});
