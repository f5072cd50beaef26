import { TensorTypes } from "../../graph/tensor-types.js";
import { moduleLabel } from "../../model/choose-module.js";
import type { Location } from "../../model/location.js";
import type { Model } from "../../model/model.js";
import type { SpirvModule } from "../../model/module.js";
import { describeLocation, hasDebugInfo, hex, type LineQuoter, tensorText } from "../../reports/describe.js";
import { debugInfoAdvice, noModulesAdvice } from "../../reports/info.js";
import { suggest } from "../../reports/suggest.js";
import { type Arguments, Exit, UsageError } from "../arguments.js";
import { openModel, quoters } from "../open.js";
import { flush, print, printJson, warn } from "../output.js";
import { answer, parseQuery, type Query } from "../queries.js";
import { expectFreeStdin, lineText, stdinLines } from "../stdin-lines.js";

/** The converter leaves the names of a model's inputs to the VGF, and gives their tensors the graph's name. */
function portFacts(module: SpirvModule, { id, op }: Location): string[] {
  const inputs = op === "OpGraphInputARM" ? module.graphs.flatMap((graph) => graph.inputs) : [];
  return inputs.filter((input) => input.id === id && input.name !== null).map(({ name }) => `input ${name}`);
}

function printLocation(model: Model, module: SpirvModule, location: Location, quote: LineQuoter): void {
  const { code } = module.resolver;
  const tensor = new TensorTypes(code).of(code.rowAt(location.offset));
  const heading = [
    location.id === null ? "" : `%${location.id}`,
    location.op,
    tensor.elementType ? `(${tensorText(tensor)})` : "",
    `@${hex(location.offset)}`,
  ];
  if (model.modules.length > 1) heading.push(`in module ${moduleLabel(module)}`);
  print(heading.filter(Boolean).join(" "));
  const facts = [...portFacts(module, location), ...describeLocation(location, quote)];
  for (const line of facts.length > 0 ? facts : ["no debug info"]) print(`  ${line}`);
}

/** Says once, on stderr, why there was nothing to tell. */
function advisor(model: Model): (module?: SpirvModule) => void {
  const advised = new Set<SpirvModule | undefined>();
  return (module) => {
    if (advised.has(module)) return;
    advised.add(module);
    const advice = module
      ? debugInfoAdvice(module, model.container)
      : model.modules.length === 0 && noModulesAdvice(model);
    if (advice) warn(advice);
  };
}

export async function lookup({ operands: [file, ...written], flags }: Arguments): Promise<Exit> {
  const queries = written.map(parseQuery);
  if (queries.length === 0) expectFreeStdin(file);
  const quoterFor = quoters(flags);
  const { model, modules } = await openModel(file, flags);
  const advise = advisor(model);
  const json = flags.json !== undefined;
  let status: Exit = Exit.Success;

  const show = (query: Query, found: ReturnType<typeof answer>): void => {
    if (!found && status === Exit.Success) status = Exit.Finding;
    if (json) return;
    if (found) printLocation(model, found.module, found.location, quoterFor(found.module));
    else print(`${query.text}: not found`);
    if (!found || !hasDebugInfo(found.location)) advise(found?.module);
  };

  if (queries.length > 0) {
    const answers = queries.map((query) => answer(query, modules));
    for (const [at, query] of queries.entries()) show(query, answers[at]);
    if (json) printJson(answers.map((found) => found?.location ?? null));
    return status;
  }
  for await (const lines of stdinLines()) {
    for (const text of lines.flatMap((line) => lineText(line).split("\r")).filter((line) => line.trim() !== "")) {
      let query: Query = { text: text.trim(), ask: () => undefined };
      try {
        query = parseQuery(text);
      } catch (error) {
        // A caller that waits for one answer to each line still gets one.
        if (!(error instanceof UsageError)) throw error;
        warn(error.message);
        status = Exit.Failure;
      }
      const found = answer(query, modules);
      show(query, found);
      if (json) print(JSON.stringify(found?.location ?? null));
    }
    flush();
  }
  return status;
}

export async function find({ operands: [file, text], flags }: Arguments): Promise<Exit> {
  const quoterFor = quoters(flags);
  const { model, modules } = await openModel(file, flags);
  const matches = modules.flatMap((module) => module.find(text).map((location) => ({ module, location })));
  if (flags.json !== undefined) printJson(matches.map(({ location }) => location));
  else for (const { module, location } of matches) printLocation(model, module, location, quoterFor(module));
  if (matches.length > 0) return Exit.Success;

  const near = [...new Set(modules.flatMap((module) => suggest(module, text)))].slice(0, 5);
  warn(
    `nothing matches "${text}"${near.length > 0 ? `; did you mean ${near.map((each) => `"${each}"`).join(", ")}?` : ""}`,
  );
  advisor(model)(modules[0]);
  return Exit.Finding;
}
