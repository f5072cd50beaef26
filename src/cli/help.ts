import { FLAGS, mayRepeat, spelled } from "./arguments.js";
import { COMMANDS } from "./command-table.js";

const FOOTER = `FILE is a .spv, .vgf, .pte or .bpte, gzipped or not, or a C array of one; an HTTP(S) address; or - for standard input.
Exit status: 0 success; 1 a finding (no match, an error from check, debug info lost); 2 bad usage or input.
`;

const JOBS = {
  "Find where code came from": "lookup find symbolize vars",
  "Look inside a file": "info view disasm dump sources extract",
  "Ship stripped, and keep the symbols": "strip store unstrip",
  "Find what is costly": "size profile",
  "Find what goes wrong in a run": "probe compare",
  "Check or write debug info": "check coverage diff annotate",
};

function commandRows(names: string): string {
  const width = Math.max(...Object.keys(COMMANDS).map(({ length }) => length));
  return columns(names.split(" ").map((name) => [name.padEnd(width), COMMANDS[name].summary]));
}

function columns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}\n`).join("");
}

function examples(name: string, most = Infinity): string {
  return COMMANDS[name].examples
    .slice(0, most)
    .map((example) => `  spirv-debuginfo ${name} ${example}\n`)
    .join("");
}

export function generalHelp(): string {
  return `spirv-debuginfo: addr2line and source maps for SPIR-V

Usage: spirv-debuginfo COMMAND [options]
       spirv-debuginfo COMMAND --help
       spirv-debuginfo --version

${Object.entries(JOBS)
  .map(([job, names]) => `${job}:\n${commandRows(names)}\n`)
  .join("")}Examples:
${["info", "lookup", "find", "symbolize", "strip"].map((name) => examples(name, 1)).join("")}
${FOOTER}`;
}

export function commandHelp(name: string): string {
  const { operands, summary, details, flags } = COMMANDS[name];
  return `Usage: spirv-debuginfo ${name} ${operands} [options]

${summary[0].toUpperCase()}${summary.slice(1)}${summary.endsWith("?") ? "" : "."}
${details ? `${details}\n` : ""}
Options:
${columns(flags.map((flag) => [`--${spelled(flag)} ${FLAGS[flag][0]}`, `${FLAGS[flag][1]}${mayRepeat(flag) ? "; it may repeat" : ""}`]))}
Examples:
${examples(name)}
${FOOTER}`;
}
