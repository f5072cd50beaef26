import type { SourceFile } from "../../core/shader/sources.js";
import { splitLines } from "../../core/sources/source-lines.js";
import { isShaderText, shaderFileName } from "../../jobs/text/entry-names.js";
import { plural } from "../../jobs/text/plural.js";
import { extractSources } from "../../jobs/write/extract-sources.js";
import type { SpirvModule } from "../../model/module.js";
import { moduleTable } from "../../model/segments.js";
import { expectApart, isStandardOutput } from "../../node/same-file.js";
import { sourcesUnder, writeSources } from "../../node/source-files.js";
import { embedSourcesInFile } from "../../node/write-files.js";
import { type Arguments, Exit, required } from "../arguments.js";
import { scanOptions } from "../decode-options.js";
import { openModel } from "../open.js";
import { print, printJson, warn, warnerOnce } from "../output.js";

interface Listed extends SourceFile {
  /** Null for a VGF's GLSL or HLSL module. */
  module: number | null;
  path: string | null;
}

async function embed({ operands: [file], flags }: Arguments): Promise<Exit> {
  const output = required(flags, "out");
  const root = flags["source-root"] ?? ".";
  const paths: string[] = [];
  const read = sourcesUnder(root, { onRead: (path) => paths.push(path), onWarning: warnerOnce() });
  expectApart([output], [flags.sidecar]);
  const missing = new Set<string>();
  const readOrNote = (name: string, module: SpirvModule): Uint8Array | null => {
    const known = paths.length;
    const bytes = read(name, module);
    expectApart([output], paths.slice(known));
    if (!bytes) missing.add(name);
    return bytes;
  };
  const embedded = await embedSourcesInFile(file, output, readOrNote, {
    ...scanOptions(flags),
    module: flags.module,
    inputs: paths,
  });
  for (const name of missing) warn(`no file under ${root} has the text of ${name}, so it was not embedded`);
  if (embedded.length + missing.size === 0) warn("it names no shader source that lacks its text");
  if (isStandardOutput(output)) return Exit.Success;
  if (flags.json !== undefined) printJson({ output, embedded, missing: [...missing] });
  else print(`embedded ${plural(embedded.length, "file")} in ${output}`);
  return Exit.Success;
}

function noSourcesAdvice(modules: SpirvModule[]): string {
  return modules.some(({ code }) => code.bodies[0]?.kind === "graph")
    ? "a graph cannot hold source text, and names its files only in its layers: lookup and find quote them with --source-root"
    : "no source files are named: compile with debug info, as with glslang -gVS";
}

export async function sources(args: Arguments): Promise<Exit> {
  const { operands, flags } = args;
  if (flags.embed !== undefined) return embed(args);
  const inputs = [flags.sidecar ?? [], operands].flat();
  const { model, modules } = await openModel(operands[0], flags, {
    question: (module) => module.sources.map(({ text }) => text),
    onStoreFile: (path) => inputs.push(path),
  });
  const shaders = (flags.module === undefined ? moduleTable(model) : [])
    .filter(isShaderText)
    .map((entry) => ({ file: shaderFileName(entry), text: entry.text }));
  const listed: Listed[] = [
    ...modules.flatMap((module) => module.sources.map((source) => ({ module: module.index, ...source, path: null }))),
    ...shaders.map((shader) => ({ module: null, ...shader, checksum: null, includes: [], path: null })),
  ];
  if (flags.out !== undefined) {
    const withText = listed.filter(({ text }) => text !== null);
    const files: Parameters<typeof writeSources>[0] = modules.flatMap((module) =>
      Array.from(extractSources(module), ([file, text]) => ({
        file: modules.length > 1 ? `module-${module.index}/${file}` : file,
        text,
      })),
    );
    for (const { file, text } of shaders) if (text !== null) files.push({ file, text });
    const paths = await writeSources(files, flags.out, { force: flags.force !== undefined, inputs });
    for (const [at, path] of paths.entries()) withText[at].path = path;
  }
  if (flags.json !== undefined) printJson(listed);
  else if (listed.length === 0) warn(noSourcesAdvice(modules));
  else {
    for (const { module, file, text, path } of listed) {
      const size = text === null ? "not embedded" : plural(splitLines(text).length, "line");
      print(
        `${modules.length > 1 && module !== null ? `module ${module}: ` : ""}${file}: ${size}${path ? `, written to ${path}` : ""}`,
      );
    }
  }
  return Exit.Success;
}
