// The parts of the viewer that need no page.

import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeSync } from "../../src/entry/index.js";
import { layOut } from "../../src/viewer/graph/layout.js";
import { neighbourhood } from "../../src/viewer/graph/neighbourhood.js";
import { isGroup, Tree } from "../../src/viewer/graph/tree.js";
import { ShortNames } from "../../src/viewer/ui/short-names.js";
import { ShortPaths } from "../../src/viewer/ui/short-paths.js";
import { assemble } from "../support/builder.js";
import { scaled, seeded } from "../support/random.js";

/** Each operator adds two earlier values, from up to `reach` back, and has a random path or none. */
function randomGraph(seed: number, count: number, reach: number, names: number) {
  const random = seeded(seed);
  const earlier = (at: number) => `%v${Math.max(at - 1 - random(reach), 0)}`;
  const path = () => Array.from({ length: random(4) }, () => `n${random(names)}`).join("/");
  const operators = Array.from({ length: count }, (_, at) => at + 1);
  const [module] = decodeSync(
    assemble(`
      %dbg = OpExtInstImport "NonSemantic.Graph.DebugInfo.1"
      %tosa = OpExtInstImport "TOSA.001000.1"
      STRINGS
      %void = OpTypeVoid
      %uint = OpTypeInt 32 0
      CONSTANTS
      %tensor = OpTypeTensorARM %uint
      %type = OpTypeGraphARM 1 %tensor %tensor
      %graph = OpGraphARM %type
      %v0 = OpGraphInputARM %tensor #0
      ${operators.map((at) => `%v${at} = OpExtInst %tensor %tosa ADD ${earlier(at)} ${earlier(at)}`).join("\n")}
      OpGraphSetOutputARM %v${count} #0
      OpGraphEndARM
      %g = DebugGraph %graph $"g"
      ${operators.map((at) => `DebugOperation %g $"${path()}" %v${at}`).join("\n")}`).bytes,
  ).modules;
  return new Tree(module, module.graphs[0]);
}

function layOutAll(tree: Tree) {
  const shownIn = (group) =>
    neighbourhood(tree, group, undefined).map((item) => ({ item, inside: isGroup(item) ? shownIn(item) : undefined }));
  return layOut(tree, shownIn(tree.root));
}

const isWithin = (a, b) =>
  a.x >= b.x && a.y >= b.y && a.x + a.width <= b.x + b.width && a.y + a.height <= b.y + b.height;
const isApart = (a, b) =>
  a.x >= b.x + b.width || b.x >= a.x + a.width || a.y >= b.y + b.height || b.y >= a.y + a.height;
const holds = (outer, inner) => inner.first >= outer.first && inner.end <= outer.end;

test("any graph is laid out with its boxes nested or apart, and a line from each source to each user", () => {
  const shapes = fc.tuple(
    fc.nat(),
    fc.integer({ min: 1, max: 45 }),
    fc.integer({ min: 1, max: 6 }),
    fc.integer({ min: 1, max: 4 }),
  );
  fc.assert(
    fc.property(shapes, ([seed, count, reach, names]) => {
      const tree = randomGraph(seed, count, reach, names);
      const { boxes, lines } = layOutAll(tree);
      const boxOf = (leaf) => boxes.find(({ item }) => item === leaf);
      expect(boxes.filter(({ inside }) => !inside)).toHaveLength(count + 2);
      expect(
        boxes.every((box, at) =>
          boxes.slice(0, at).every((other) => (holds(other.item, box.item) ? isWithin : isApart)(box, other)),
        ),
      ).toBe(true);
      for (const wire of tree.leaves.flatMap(({ inputs }) => inputs)) {
        const own = lines.filter(({ wires }) => wires.includes(wire));
        const [start, end] = [own.find(({ starts }) => starts).points[0], own.find(({ ends }) => ends).points.at(-1)];
        const [from, to] = [boxOf(wire.from), boxOf(wire.to)];
        expect([wire.from.first < wire.to.first, start.y - from.y - from.height, end.y - to.y].map(Number)).toEqual([
          1,
          expect.closeTo(0),
          expect.closeTo(0),
        ]);
        expect(start.x > from.x && start.x < from.x + from.width && end.x > to.x && end.x < to.x + to.width).toBe(true);
      }
    }),
    { seed: 1, numRuns: scaled(12) },
  );
});

test("a tangle with too many crossings to route is still drawn", { tags: "stress" }, () => {
  const { boxes, lines } = layOutAll(randomGraph(1, 230, 120, 400));
  expect(boxes.filter(({ inside }) => !inside)).toHaveLength(232);
  expect(lines.flatMap(({ points }) => points).every(({ x, y }) => Number.isFinite(x + y))).toBe(true);
});

test("short names stay different", () => {
  const part = fc.constantFrom("expanded_conv_1", "expanded_conv_12", "BatchNorm", "FusedBatchNormV3", "depthwise");
  const names = fc.uniqueArray(
    fc.array(part, { minLength: 1, maxLength: 5 }).map((parts) => parts.join("/")),
    { maxLength: 12 },
  );
  fc.assert(
    fc.property(names, (all) => {
      const short = new ShortNames(all);
      expect(new Set(all.map((name) => short.of(name, 26))).size).toBe(all.length);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a shortened path keeps its name, its line, and the folders that tell it apart", () => {
  const paths = ["/home/me/game/lib/util.glsl:4", "/home/me/game/other/util.glsl:4", "C:\\game\\shaders\\sky.frag:12"];
  const short = new ShortPaths(paths);
  expect(paths.map((path) => short.of(path, 14))).toEqual(["…lib/util.glsl:4", "…other/util.glsl:4", "…sky.frag:12"]);
});
