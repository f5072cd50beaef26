import { Exit, parseArguments, UsageError, withHeaderOrigins } from "./arguments.js";
import { COMMANDS } from "./command-table.js";
import { failureOf } from "./failure.js";
import { commandHelp, generalHelp } from "./help.js";
import { flush, print, warn, write } from "./output.js";

/** Set by the build, from package.json. */
declare const VERSION: string;

function show(text: string): Exit {
  write(text);
  return Exit.Success;
}

async function run([name, ...words]: string[]): Promise<Exit> {
  const isCommand = (word?: string): boolean => word !== undefined && Object.hasOwn(COMMANDS, word);
  if (name === "--version" || name === "-V") return show(`${VERSION}\n`);
  if (name === "--help" || name === "-h" || name === "help")
    return show(isCommand(words[0]) ? commandHelp(words[0]) : generalHelp());
  if (!isCommand(name)) {
    throw new UsageError(
      `${name === undefined ? "give a command" : `"${name}" is not a command`}: ${Object.keys(COMMANDS).join(", ")}; or --help`,
    );
  }
  const command = COMMANDS[name];
  const args = parseArguments(words, [...command.flags, "help"]);
  if (args.flags.help !== undefined) return show(commandHelp(name));
  const expected = command.operands.split(" ");
  const tooFew = args.operands.length < expected.filter((operand) => !operand.startsWith("[")).length;
  if (tooFew || (args.operands.length > expected.length && !command.operands.includes("…"))) {
    throw new UsageError(`usage: spirv-debuginfo ${name} ${command.operands}; see --help`);
  }
  return (await command.load())(withHeaderOrigins(args));
}

export async function main(words: string[]): Promise<void> {
  try {
    process.exitCode = await run(words);
    flush();
  } catch (error) {
    process.exitCode = Exit.Failure;
    const failure = failureOf(error);
    warn(failure.message);
    // By the words, since they may be what could not be parsed.
    const options = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
    if (!options.includes("--json")) return;
    try {
      print(JSON.stringify({ error: failure }));
      flush();
    } catch {
      // Standard output may be what failed.
    }
  }
}
