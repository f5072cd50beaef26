// Each job from bytes to a checked answer, warm, through the public API. This file runs in Node and in a browser.
import { decodeSync, type EngineName, lookupMany, parseName, type SpirvModule } from "spirv-debuginfo";
import { coverage, disassemble, info, size } from "spirv-debuginfo/reports";
import { strip } from "spirv-debuginfo/write";
import { type Answers, CONTENDERS, expectAnswer, OurAnswers } from "./contenders.js";
import { firstQuestion, type Subject } from "./generators.js";
import { OrdinaryModule } from "./ordinary-decoder.js";
import { race } from "./race.js";

export type Figures = Record<string, number | null>;

const open = ({ bytes }: Subject, engine?: EngineName): SpirvModule => decodeSync(bytes, { engine }).modules[0];
const everyId = (subject: Subject): Uint32Array => open(subject).code.ids.filter((id) => id !== 0);

function expectTrue(holds: boolean, what: string): void {
  if (!holds) throw new Error(`a contender did not ${what}`);
}

function lookup(subject: Subject, module: Answers): void {
  const { id, answer } = firstQuestion(subject);
  expectAnswer(module.lookup(id), answer);
}

function find(subject: Subject, engine?: EngineName): void {
  const { id, answer } = firstQuestion(subject);
  const found = open(subject, engine).find(answer.split(" ")[0]);
  expectTrue(
    found.some((each) => each.id === id),
    `find ${answer}`,
  );
}

function disassembly(subject: Subject, engine?: EngineName): void {
  let length = 0;
  for (const chunk of disassemble(open(subject, engine), { rawId: true, reuseChunks: true })) length += chunk.length;
  expectTrue(length > subject.bytes.length, "disassemble");
}

/** What each of our jobs does to one module. */
export const JOBS = {
  lookup: (subject) => lookup(subject, CONTENDERS.wasm(subject.bytes) as Answers),
  find,
  info: ({ bytes }) => expectTrue(info(decodeSync(bytes)).modules[0].advice === null, "see the debug info"),
  coverage(subject) {
    const { operators, instructions } = coverage(open(subject));
    expectTrue(operators.covered + instructions.covered >= subject.questions.length, "count what is covered");
  },
  "size by operator": (subject) =>
    expectTrue(size(open(subject), { by: "op" }).total.instructions >= subject.questions.length, "count"),
  "size by layer or function": (subject) =>
    expectTrue(size(open(subject)).total.instructions >= subject.questions.length, "count"),
  check: (subject) => expectTrue(open(subject).diagnostics.length === 0, "pass a sound module"),
  strip: ({ bytes }) => expectTrue(strip(bytes).bytes.length < bytes.length, "strip"),
  disassembly,
} satisfies Record<string, (subject: Subject) => void>;

/** Every id's layer, or file, line and function, in lists. */
function everyLocation(subject: Subject): Record<"ours" | "ordinary", () => unknown> {
  const ids = everyId(subject);
  const { layers, files, lines, functions } = lookupMany(
    open(subject),
    subject.questions.map(({ id }) => id),
  );
  for (const [at, { answer }] of subject.questions.entries())
    expectAnswer(layers[at] ?? `${files[at]}:${lines[at]} ${functions[at]}`, parseName(answer).layer ?? "");
  return {
    ours: () => lookupMany(open(subject), ids),
    ordinary() {
      const module = new OrdinaryModule(subject.bytes);
      const answers = new Array(ids.length);
      for (let at = 0; at < ids.length; at++) answers[at] = module.locate(ids[at]);
      return answers;
    },
  };
}

/** `milliseconds` are for comparing with other programs. */
export async function warmFigures(
  subjects: Subject[],
): Promise<{ figures: Figures; milliseconds: Record<"lookup" | "strip" | "disassembly", number> }> {
  const each = (job: (subject: Subject) => unknown) => (): void => {
    for (const subject of subjects) job(subject);
  };
  const copies = new Map(subjects.map((subject) => [subject, subject.bytes.slice()]));
  const copy = each((subject) => copies.get(subject)?.set(subject.bytes));
  const first = await race({
    lookup: each(JOBS.lookup),
    jsLookup: each((subject) => lookup(subject, CONTENDERS.js(subject.bytes) as Answers)),
    copy,
    find: each(find),
    jsFind: each((subject) => find(subject, "js")),
    async inChunks() {
      for (const subject of subjects) lookup(subject, await CONTENDERS.wasmChunks(subject.bytes));
    },
  });
  const reports = await race({
    info: each(JOBS.info),
    coverage: each(JOBS.coverage),
    size: each(JOBS["size by operator"]),
    check: each(JOBS.check),
    copy,
  });
  // These two leave the most to collect, which whatever ran next would pay for.
  const byName = await race({ size: each(JOBS["size by layer or function"]), copy });
  const stripped = new Map(subjects.map((subject) => [subject, strip(subject.bytes)]));
  const restoring = await race({
    plain: each(JOBS.lookup),
    withSidecar: each((subject) => {
      const { bytes, sidecar } = stripped.get(subject) as ReturnType<typeof strip>;
      lookup(subject, new OurAnswers(decodeSync(bytes, { sidecar }).modules[0]));
    }),
  });
  const stripping = await race({ strip: each(JOBS.strip), copy });
  const writing = await race({
    disassembly: each(disassembly),
    jsDisassembly: each((subject) => disassembly(subject, "js")),
  });
  // In a race of their own, as whatever runs next pays for collecting the ordinary decoder's objects.
  const all = new Map(subjects.map((subject) => [subject, everyLocation(subject)]));
  const ordinary = await race({
    lookup: each((subject) => lookup(subject, new OrdinaryModule(subject.bytes))),
    all: each((subject) => all.get(subject)?.ordinary()),
    ourAll: each((subject) => all.get(subject)?.ours()),
  });
  return {
    figures: {
      "first lookup: time over a memory copy's": first.lookup / first.copy,
      "first find: time over a memory copy's": first.find / first.copy,
      "info: time over a memory copy's": reports.info / reports.copy,
      "coverage: time over a memory copy's": reports.coverage / reports.copy,
      "size by operator: time over a memory copy's": reports.size / reports.copy,
      "size by layer or function: time over a memory copy's": byName.size / byName.copy,
      "check: time over a memory copy's": reports.check / reports.copy,
      "first lookup: time in 64 KiB chunks over whole": first.inChunks / first.lookup,
      "first lookup: time with a sidecar over that without": restoring.withSidecar / restoring.plain,
      "first lookup: times faster than the ordinary decoder": ordinary.lookup / first.lookup,
      "the same from a stream, which the ordinary decoder need not read": ordinary.lookup / first.inChunks,
      "every id's location: times faster than the ordinary decoder": ordinary.all / ordinary.ourAll,
      "first lookup: Wasm's speed over our JS's": first.jsLookup / first.lookup,
      "first find: Wasm's speed over our JS's": first.jsFind / first.find,
      "disassembly: Wasm's speed over our JS's": writing.jsDisassembly / writing.disassembly,
    },
    milliseconds: { lookup: first.lookup, strip: stripping.strip, disassembly: writing.disassembly },
  };
}

/** For each job, and for a memory copy: its time on `large` over that on `small`. */
export async function growthFigures(small: Subject, large: Subject): Promise<Figures> {
  const copies = new Map([small, large].map((subject) => [subject, subject.bytes.slice()]));
  const jobs = { ...JOBS, "a memory copy": (subject: Subject) => copies.get(subject)?.set(subject.bytes) };
  const figures: Figures = {};
  for (const [name, job] of Object.entries(jobs)) {
    const times = await race({ small: () => job(small), large: () => job(large) });
    figures[`ten times the input: time of ${name}`] = times.large / times.small;
  }
  return figures;
}
