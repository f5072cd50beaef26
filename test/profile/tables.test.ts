// What a table's header, totals and runs mean.
import { describe, expect, test } from "vitest";
import { decodeSync } from "../../src/entry/index.js";
import { type ProfileOptions, profile } from "../../src/entry/reports.js";
import { graphModule, NAMED } from "../support/modules.js";
import { thrownBy } from "../support/streams.js";

const { bytes, ids } = graphModule(`${NAMED}\nDebugOperation %g $"sum" %floor`);
const [module] = decodeSync(bytes).modules;
const csv = (text: string): string => text.replace(/%(\w+)/g, (_, name) => `${ids[name]}`).replaceAll("|", "\n");

function totalOf(text: string, options?: ProfileOptions): string {
  const { total, unit } = profile(module, csv(text), options);
  return `${Number(total.toPrecision(9))} ${unit}`;
}

function expectRefusal(text: string, message: RegExp, options?: ProfileOptions): void {
  expect(thrownBy(() => profile(module, csv(text), options))).toMatchObject({
    name: "SpirvError",
    message: expect.stringMatching(message),
  });
}

describe("a column's unit", () => {
  test.each([
    ...["costs", "times", "durations", "samples", "count", "Sample count"].map((name) => [name, "5 units"]),
    ...["time_ms", "timeMs", "TIMEMS", "Time in ms", "Время (ms)", "时间ms", "ms"].map((name) => [name, "5 ms"]),
    ...["time_s", "Time (s)", "cost_s", "seconds"].map((name) => [name, "5000 ms"]),
    ...["duration [µs]", "time_usec", "Microseconds"].map((name) => [name, "0.005 ms"]),
    ["totalCycles", "5 cycles"],
  ])("%s is found, and 5 of it is %s", (name, total) => expect(totalOf(`id,${name}|%abs,5`)).toBe(total));

  test.each([
    ...["params", "instructions", "items", "status", "gpus", "tickets", "ops per sec"].map((name) => [name, "5 units"]),
    ...["kernel_ms", "kernelms", "Laufzeit (ms)", "cycle_time_ms"].map((name) => [name, "5 ms"]),
    ["wallNs", "0.000005 ms"],
    ["stall_cycles", "5 cycles"],
  ])("%s can be picked, and 5 of it is %s", (column, total) =>
    expect(totalOf(`id,${column}|%abs,5`, { column })).toBe(total),
  );

  test("a count gives way to a time, and is not taken over other numbers", () => {
    expect(totalOf("name,count|id,count,time_ms|%abs,3,5")).toBe("5 ms");
    expect(totalOf("run,id,op,samples|1,%abs,ABS,3")).toBe("3 units");
    expectRefusal("id,Dauer,count|%abs,0.5,3", /pick Dauer or count with the option "column"/);
  });
});

describe("the option column", () => {
  const table = "id,时间,内存,Время|%abs,1,2,3";
  test("tells apart names in other scripts", () =>
    expect(["时间", "内存", "ВРЕМЯ"].map((column) => totalOf(table, { column }))).toEqual([
      "1 units",
      "2 units",
      "3 units",
    ]));

  test.each(["耗时", "?", "", "time"])("refuses %j, and lists the columns", (column) =>
    expectRefusal(table, /the columns are id, 时间, 内存, Время/, { column }),
  );
});

describe("totals", () => {
  const rows = "%abs,0.21|%fft,0.02|%add,0.58";
  test.each([
    `id,time_ms|${rows}|,0.82`,
    `id,time_ms|${rows}|Total,0.82`,
    `id,time_ms|${rows}|Total,0.8`,
    `id,time_ms|Total,0.82|${rows}`,
    "id,time_ms|%abs,0.21|%fft,0.02|Subtotal,0.23|%add,0.58|Subtotal,0.58|Grand total,0.82",
    "note,id,time_us|a,%abs,210|b,%fft,20|c,%add,580|Total,,811",
    "run,id,time_ms|1,%abs,0.21|,%add,0.58|,,0.80|2,%abs,0.25|,%add,0.58|,,0.83|,,1.63",
  ])("are not counted again in %s", (table) => expect(totalOf(table)).toBe("0.81 ms"));

  test.each([
    [`id,time_ms|${rows}|,0.84`, "1.65 ms"],
    ["id,time_ms|%abs,1|%add,1|,1", "3 ms"],
    ["label,time_ms|net/front/Abs,2|sum,2", "4 ms"],
  ])("%s has none", (table, total) => expect(totalOf(table)).toBe(total));

  test.each([
    [`id,time_ms|${rows}|Total,0.90`, /line 5: "Total" is not the sum/],
    ["id,time_ms|%abs,0.01|%fft,0.01|%add,0.01|,0.04", /line 5: it has no key/],
    ["run,id,time_ms|1,%abs,1|1,,1|2,%abs,5|2,,1", /line 5: it has no key/],
  ])("%s is refused", (table, message) => expectRefusal(table, message));
});

test("a run that is named on its first row alone goes on to the next", () => {
  expect(profile(module, csv("run,id,time_ms|1,%abs,1|,%add,2|2,%abs,3|,%add,4"))).toMatchObject({
    runs: 2,
    runTotals: [3, 7],
    total: 5,
  });
  expectRefusal("run,id,time_ms|,%abs,1|1,%add,2", /line 2: it has no run/);
});

test.each([1023, 1024, 2500])("%i rows are all read, and a fault after them has its line", (count) => {
  const rows = "|%abs,2".repeat(count);
  expect(totalOf(`id,cycles${rows}`)).toBe(`${2 * count} cycles`);
  expectRefusal(`id,cycles${rows}|%abs,x`, new RegExp(`line ${count + 2}: "x"`));
});

test("the lists that are built on first use behave as plain fields", () => {
  const result = profile(module, csv("id,cycles|%abs,5"));
  for (const copy of [{ ...result }, JSON.parse(JSON.stringify(result)), structuredClone(result)])
    expect(copy).toMatchObject({ instructions: [{ id: ids.abs, op: "ABS", time: 5 }], stacks: [{ time: 5 }] });
  expect(result.stacks).toBe(result.stacks);
  result.stacks = [];
  expect(result.stacks).toEqual([]);
});

describe("a table as scripts and exports write it", () => {
  test.each([
    ["id,time (?s)|%abs,1000", "1 ms"],
    ["id,time (\uFFFDs)|%abs,1000", "1 ms"],
    ["id,time,unit|%abs,500,us|%add,2,milliseconds", "2.5 ms"],
    ["id,cycles,unit|%abs,500,cycles", "500 cycles"],
    ["id,Time (%),cycles|%abs,25,1000|%add,75,3000", "4000 cycles"],
    ["id,run_id,time_ms|%abs,1,1|%abs,2,3", "2 ms"],
  ])("%j is %s", (text, total) => expect(totalOf(text)).toBe(total));

  test("is refused where rows sum up its runs, or only some have a unit of time", () => {
    expectRefusal("id,run,time_ms|%abs,1,1|%abs,2,3|%abs,Mean,2", /line 4: "Mean" is not a run/);
    expectRefusal("id,time,unit|%abs,5,us|%add,2,cycles", /line 3: .* is not a time/);
  });
});
