import { sum } from "../../base/collections.js";
import { isSpirvError } from "../../base/errors.js";
import { gistOf } from "../../decode/agreement.js";
import { parseQuery } from "../../find/query.js";
import { accessAt, findBinding } from "../../model/accesses.js";
import { labelWithMethod } from "../../model/choose-module.js";
import type { Location } from "../../model/location.js";
import type { Model } from "../../model/model.js";
import type { SpirvModule } from "../../model/module.js";
import { search } from "../../model/search.js";
import { tensorValue } from "../../model/summaries.js";
import { type FileOptions, withWeightPlaces } from "../../node/decode-file.js";
import { statsOf } from "../../node/same-file.js";
import { debugInfoAdvice, noModulesAdvice } from "../../text/advice.js";
import { describeLocation, hasDebugInfo, hex, type LineQuoter, tensorText, touchText } from "../../text/describe.js";

import { type Arguments, Exit, expectFreeStdin, type Flags, UsageError } from "../arguments.js";
import { failureOf } from "../failure.js";
import { graphFields, operatorFacts, portFacts, tensorFields } from "../graph-facts.js";
import { openModel, quoters } from "../open.js";
import { flush, plural, print, printJson, warn } from "../output.js";
import { answer, instructionQuery } from "../queries.js";

function jsonOf(found: { module: SpirvModule; location: Location } | null): object | null {
  if (!found) return null;
  const { module, location } = found;
  return {
    ...location,
    access: accessAt(module, location),
    ...graphFields(module, location),
    ...tensorFields(module, location),
  };
}

function printLocation(model: Model, module: SpirvModule, location: Location, quote: LineQuoter): void {
  const tensor = tensorValue(module, location.id ?? 0);
  const heading = [
    location.id === null ? "" : `%${location.id}`,
    location.op,
    tensor?.kind === "tensor" && tensor.elementType ? `(${tensorText(tensor)})` : "",
    `@${hex(location.offset)}`,
  ];
  if (model.modules.length > 1) heading.push(`in module ${labelWithMethod(module)}`);
  print(heading.filter(Boolean).join(" "));
  const access = accessAt(module, location);
  const facts = [
    ...portFacts(module, location),
    ...(access ? [touchText(access)] : []),
    ...describeLocation(location, quote),
  ];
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

/** Builds that a module may be of need agree only on the locations that are asked for. */
function asking(locate: (module: SpirvModule) => Location[]): FileOptions {
  return { question: (module) => locate(module).map((each) => [gistOf(module, each), accessAt(module, each)]) };
}

/** Finding where an old VGF's weights lie costs more than a lookup, so the file is read again if one is asked about. */
async function openForQueries(file: string, flags: Flags, queries: string[]): ReturnType<typeof openModel> {
  const canReadAgain = [file, flags.sidecar ?? file].every((path) => path !== "-" && statsOf(path)?.isFile());
  const asked = queries.length === 0 ? {} : asking((module) => queries.flatMap((query) => search(module, query)));
  const withPlaces = (): ReturnType<typeof openModel> =>
    openModel(file, flags, { ...asked, ...withWeightPlaces(file) });
  if (queries.length === 0 || !canReadAgain) return withPlaces();
  const opened = await openModel(file, flags, asked);
  const lacksPlace = (query: string): boolean => {
    const found = answer(query, opened.modules);
    return (
      found?.location.op === "OpGraphConstantARM" &&
      graphFields(found.module, found.location).weight?.fileOffset === null
    );
  };
  const isWorthIt = opened.model.container !== "spv" && !opened.model.partial && queries.some(lacksPlace);
  return isWorthIt ? withPlaces() : opened;
}

export async function lookup({ operands: [file, ...written], flags }: Arguments): Promise<Exit> {
  const queries = written.map(instructionQuery);
  if (queries.length === 0) expectFreeStdin(file);
  const quoterFor = await quoters(flags);
  const { model, modules } = await openForQueries(file, flags, queries);
  const advise = advisor(model);
  const json = flags.json !== undefined;
  let status: Exit = Exit.Success;

  const isMaybeUnknown = (query: string): boolean => {
    const parsed = parseQuery(query);
    return (
      parsed.kind === "id" &&
      modules.some(({ bound, resolver }) => parsed.number < bound && resolver.code.unknownRows.length > 0)
    );
  };
  const show = (query: string, found: ReturnType<typeof answer>): void => {
    if (!found && status === Exit.Success) status = Exit.Finding;
    if (json) return;
    if (found) {
      printLocation(model, found.module, found.location, quoterFor(found.module));
      for (const line of operatorFacts(found.module, found.location)) print(`  ${line}`);
    } else
      print(
        `${query}: not found${isMaybeUnknown(query) ? ", though an instruction that this release does not know may define it" : ""}`,
      );
    if (!found || !hasDebugInfo(found.location)) advise(found?.module);
  };

  if (queries.length > 0) {
    const answers = queries.map((query) => answer(query, modules));
    for (const [at, query] of queries.entries()) show(query, answers[at]);
    if (json) printJson(answers.map(jsonOf));
    return status;
  }
  // A caller that waits for one answer to each line always gets one.
  const reply = (text: string): void => {
    let found: ReturnType<typeof answer> = null;
    try {
      found = answer(instructionQuery(text), modules);
    } catch (error) {
      if (!(error instanceof UsageError) && !isSpirvError(error)) throw error;
      const failure = failureOf(error);
      warn(failure.message);
      status = Exit.Failure;
      if (isSpirvError(error)) {
        print(json ? JSON.stringify({ error: failure }) : `${text}: not answered [${failure.code}]`);
        return;
      }
    }
    show(text, found);
    if (json) print(JSON.stringify(jsonOf(found)));
  };
  const { lineText, stdinLines } = await import("../stdin-lines.js");
  for await (const lines of stdinLines()) {
    for (const text of lines.map((line) => lineText(line).trim())) {
      if (text === "") print(json ? "null" : "");
      else reply(text);
    }
    flush();
  }
  return status;
}

function bindingOf(text: string): [set: number, binding: number] {
  const match = /^(\d{1,10}):(\d{1,10})$/.exec(text.trim());
  if (!match) throw new UsageError(`--binding takes SET:BINDING, such as 0:1, not "${text}"`);
  return [Number(match[1]), Number(match[2])];
}

/** An ExecuTorch module's path matches its own operators, which people may take for all that lie under it. */
function hintAtInnerModules(modules: SpirvModule[], text: string, found: Location[]): void {
  if (!found.some(({ layer, names }) => layer === text && names[0] !== text)) return;
  const inner = sum(modules.map((module) => module.find(`${text}.*`).length));
  if (inner > 0) warn(`the modules inside it have ${plural(inner, "more operator")}: find '${text}.*' gives them`);
}

export async function find({ operands: [file, text], flags }: Arguments): Promise<Exit> {
  const binding = flags.binding === undefined ? undefined : bindingOf(flags.binding);
  if ((text === undefined) === (binding === undefined))
    throw new UsageError("find takes either TEXT or --binding SET:BINDING");
  const quoterFor = await quoters(flags);
  const locate = (module: SpirvModule): Location[] =>
    binding ? findBinding(module, ...binding) : module.find(text, { inlined: flags.inlined !== undefined });
  const { model, modules } = await openModel(file, flags, asking(locate));
  const matches = modules.flatMap((module) => locate(module).map((location) => ({ module, location })));
  if (flags.json !== undefined) printJson(matches.map(jsonOf));
  else for (const { module, location } of matches) printLocation(model, module, location, quoterFor(module));
  if (matches.length > 0) {
    hintAtInnerModules(
      modules,
      text,
      matches.map(({ location }) => location),
    );
    return Exit.Success;
  }
  if (binding) {
    warn(`nothing is bound at set ${binding[0]}, binding ${binding[1]}`);
    return Exit.Finding;
  }
  const { suggest } = await import("../../text/suggest.js");
  const near = [...new Set(modules.flatMap((module) => suggest(module, text)))].slice(0, 5);
  warn(
    `nothing matches "${text}"${near.length > 0 ? `; did you mean ${near.map((each) => `"${each}"`).join(", ")}?` : ""}`,
  );
  advisor(model)(modules[0]);
  return Exit.Finding;
}
