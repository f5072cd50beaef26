import { shownPath } from "../../core/base/addresses.js";
import { extractFile } from "../../node/extract-file.js";
import { type Arguments, Exit, required } from "../arguments.js";
import { httpOptions, scanOptions } from "../decode-options.js";
import { print, printJson } from "../output.js";
import { withProgress } from "../progress.js";

export async function extract({ operands: [file], flags }: Arguments): Promise<Exit> {
  const folder = required(flags, "out");
  const vgf = flags.vgf !== undefined;
  const written = await withProgress((onProgress) =>
    extractFile(file, folder, {
      ...scanOptions(flags),
      ...httpOptions(flags),
      module: flags.module,
      vgf,
      force: flags.force !== undefined,
      onProgress,
    }),
  );
  if (flags.json !== undefined) printJson(written);
  else if (written.length === 0) print(`${shownPath(file)} holds no ${vgf ? "VGF" : "SPIR-V"}`);
  else for (const { path } of written) print(path);
  return Exit.Success;
}
