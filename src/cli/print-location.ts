import type { Location } from "../core/lookup/location.js";
import { debugInfoAdvice, noModulesAdvice } from "../jobs/text/advice.js";
import { describeLocation, hex, type LineQuoter, tensorText, touchText } from "../jobs/text/describe.js";
import { accessAt } from "../model/accesses.js";
import { labelWithMethod } from "../model/choose-module.js";
import { gistOf } from "../model/decode/agreement.js";
import type { Model } from "../model/model.js";
import type { SpirvModule } from "../model/module.js";
import { tensorValue } from "../model/summaries.js";
import type { FileOptions } from "../node/decode-file.js";
import { graphFields, portFacts, tensorFields } from "./graph-facts.js";
import { print, warn } from "./output.js";
import type { Answer } from "./queries.js";

export function jsonOf(found: Answer | null): object | null {
  if (!found) return null;
  const { module, location } = found;
  return {
    ...location,
    access: accessAt(module, location),
    ...graphFields(module, location),
    ...tensorFields(module, location),
  };
}

export function printLocation(
  model: Model,
  module: SpirvModule,
  location: Location,
  quote: LineQuoter,
  file?: string,
): void {
  const tensor = tensorValue(module, location.id ?? 0);
  const heading = [
    location.id === null ? "" : `%${location.id}`,
    location.op,
    tensor?.kind === "tensor" && tensor.elementType ? `(${tensorText(tensor)})` : "",
    `@${hex(location.offset)}`,
  ];
  if (model.modules.length > 1) heading.push(`in module ${labelWithMethod(module)}`);
  if (file) heading.push(model.modules.length > 1 ? `of ${file}` : `in ${file}`);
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
export function advisor(model: Model): (module?: SpirvModule) => void {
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
export function asking(locate: (module: SpirvModule) => Location[]): FileOptions {
  return { question: (module) => locate(module).map((each) => [gistOf(module, each), accessAt(module, each)]) };
}
