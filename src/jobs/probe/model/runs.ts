// The VGFs that a scenario runs: a bare one, or the delegates of one method.
import { distinct } from "../../../core/base/collections.js";
import { SpirvError } from "../../../core/base/errors.js";
import type { FoundVgf, StepTensor } from "../../../core/containers/found.js";
import { resourceEntries } from "../../../core/containers/vgf/segments.js";
import { ambiguousModule, chosenModules, type ModuleChoice } from "../../../model/choose-module.js";
import type { Model } from "../../../model/model.js";
import { portOf, type Segment, segmentsOf } from "../../../model/segments.js";
import { noModulesAdvice } from "../../text/advice.js";
import { readVgfTables, type VgfTables } from "../../write/vgf-tables.js";
import { type FixedTensor, fixedTensor } from "./formats.js";

/** An input or output of a VGF. */
export interface RunPort extends FixedTensor {
  /** For people: "input 0 of delegate 1". */
  label: string;
  /** Its .npy file. */
  file: string;
  binding: number;
  resource: number;
  isBuffer: boolean;
  /** As the `.pte` has it. */
  edge?: StepTensor;
}

export interface Run {
  vgf: FoundVgf;
  method: string | null;
  delegate: number | null;
  /** What its files' names start with. */
  prefix: string;
  tables: VgfTables;
  segments: Segment[];
  inputs: RunPort[];
  outputs: RunPort[];
}

function openRun(model: Model, vgf: FoundVgf, use: Pick<Run, "method" | "delegate" | "prefix">): Run {
  const { method, delegate, prefix } = use;
  const segments = segmentsOf(model).filter((each) => each.method === method && each.delegate === delegate);
  if (!vgf.sequence || !vgf.resources || segments.some(({ step }) => step === null))
    throw new SpirvError("cannot-probe", "the VGF does not say in what order its modules run", vgf.offset);
  const empty = segments.find(({ offset }) => offset === null);
  if (empty)
    throw new SpirvError("cannot-probe", `segment ${empty.name} has no code: the application supplies it`, vgf.offset);

  const tables = readVgfTables(vgf.sequence, vgf.resources);
  const resources = resourceEntries(vgf);
  const step = model.steps?.find((each) => each.method === method && each.delegate === delegate);
  const [inputs, outputs] = (["input", "output"] as const).map((side) => {
    const slots = tables.sequence[`${side}s`] ?? [];
    const edges = step?.[`${side}s`];
    return slots.map(({ binding = 0, resource = 0 }, at): RunPort => {
      const port = portOf({ binding, resource, name: null, set: null }, resources[resource]);
      const label = `${side} ${at}${delegate === null ? "" : ` of delegate ${delegate}`}`;
      if (port.kind !== "tensor" && port.kind !== "buffer")
        throw new SpirvError("cannot-probe", `${label} is not a tensor or a buffer, so an .npy file cannot hold it`);
      const edge = edges?.length === slots.length ? edges[at] : undefined;
      const tensor = fixedTensor(
        edge?.isDynamic ? { ...port, shape: port.shape?.map(() => null) ?? null } : port,
        label,
      );
      return {
        ...tensor,
        label,
        file: `${prefix}${side}_${at}.npy`,
        binding,
        resource,
        isBuffer: port.kind === "buffer",
        edge,
      };
    });
  });
  return { ...use, vgf, tables, segments, inputs, outputs };
}

/** In run order. */
export function chooseRuns(model: Model, choice?: ModuleChoice): Run[] {
  if (model.container === "spv")
    throw new SpirvError(
      "cannot-probe",
      model.modules[0]?.graphs.length
        ? "a bare graph has no weights to run with: probe its .vgf or .pte"
        : 'a shader needs the option "nan", the option "inf", the option "print" or the option "counts"',
    );
  if (model.modules.length === 0) throw new SpirvError("cannot-probe", noModulesAdvice(model));
  const modules = chosenModules(model, choice);
  const vgfs = distinct(modules.flatMap((module) => module.parts.found.home?.vgf ?? []));
  if (model.container === "vgf") return [openRun(model, vgfs[0], { method: null, delegate: null, prefix: "" })];

  const all = vgfs.flatMap((vgf) => vgf.uses.map((use) => ({ ...use, vgf }))).sort((a, b) => a.order - b.order);
  const ofMethod = all.filter(({ method }) => method === choice);
  const uses = ofMethod.length > 0 ? ofMethod : choice !== undefined && modules.length === 1 ? all.slice(0, 1) : all;
  if (uses.some(({ method }) => method !== uses[0].method))
    throw ambiguousModule("the program has several methods", modules);
  return uses.map(({ vgf, method, delegate }) =>
    openRun(model, vgf, { method, delegate, prefix: uses.length > 1 ? `delegate-${delegate}-` : "" }),
  );
}
