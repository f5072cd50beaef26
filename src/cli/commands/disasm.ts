import { isSpirvError } from "../../core/base/errors.js";
import { disassemble } from "../../jobs/disassemble/disassemble.js";
import { chooseModule } from "../../model/choose-module.js";
import { type Arguments, Exit, wholeNumber } from "../arguments.js";
import { openModel, quoters } from "../open.js";
import { warn, writeBytes } from "../output.js";

export async function disasm({ operands: [file], flags }: Arguments): Promise<Exit> {
  const quoterFor = await quoters(flags);
  const context = wholeNumber(flags, "context", 0);
  const module = chooseModule(await openModel(file, flags, { keepConstants: true }));
  const options = {
    rawId: flags["raw-id"] !== undefined,
    source: flags.source !== undefined,
    quote: quoterFor(module),
    function: flags.function,
    around: flags.around,
    context,
  };
  try {
    for (const chunk of disassemble(module, { ...options, reuseChunks: true })) writeBytes(chunk);
    return Exit.Success;
  } catch (error) {
    if (!isSpirvError(error, "no-match")) throw error;
    warn(error.message);
    return Exit.Finding;
  }
}
