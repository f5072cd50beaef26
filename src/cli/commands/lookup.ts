import { isSpirvError } from "../../core/base/errors.js";
import { hasDebugInfo } from "../../jobs/text/describe.js";
import { parseQuery } from "../../model/find/query.js";
import { search } from "../../model/search.js";
import { withWeightPlaces } from "../../node/decode-file.js";
import { statsOf } from "../../node/same-file.js";
import { type Arguments, Exit, expectFreeStdin, type Flags, UsageError } from "../arguments.js";
import { failureOf } from "../failure.js";
import { graphFields, operatorFacts } from "../graph-facts.js";
import { openModel, quoters } from "../open.js";
import { flush, print, printJson, warn } from "../output.js";
import { advisor, asking, jsonOf, printLocation } from "../print-location.js";
import { answer, answersTo, instructionQuery } from "../queries.js";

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
    if (!found || !hasDebugInfo(found.location))
      advise(found?.module ?? (query.includes(":") ? modules[0] : undefined));
  };

  if (queries.length > 0) {
    const answers = queries.flatMap((query) => {
      const found = answersTo(query, modules);
      return (found.length > 0 ? found : [null]).map((each) => ({ query, found: each }));
    });
    for (const { query, found } of answers) show(query, found);
    if (json) printJson(answers.map(({ found }) => jsonOf(found)));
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
