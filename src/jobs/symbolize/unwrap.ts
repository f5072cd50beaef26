// Step 1: undoes what a log's lines were wrapped in on their way here: colours, prefixes and JSON.

/** Each with a sample, which the tests wrap real logs in. They may be stacked in any order. */
export const PREFIXES: readonly { sample: string; pattern: RegExp }[] = [
  // Android: Studio's form, then logcat's threadtime and brief.
  {
    sample: "2026-03-04 10:00:01.123  4321-4350  VALIDATION  com.example.game  E  ",
    pattern: /\d{4}-\d\d-\d\d [\d:.]+ +\d+-\d+ +\S+ +\S+ +[VDIWEFA](?: |$)/,
  },
  {
    sample: "03-04 10:00:01.123  4321  4350 E VALIDATION: ",
    pattern: /\d\d-\d\d [\d:.]+ +\d+ +\d+ [VDIWEFA] [^:]{0,64}:/,
  },
  { sample: "E/VALIDATION( 4321): ", pattern: /[VDIWEFA]\/[^:]{1,64}:/ },
  // GitHub's, GitLab's and most loggers' timestamps; journald's; Unreal's.
  {
    sample: "2026-03-04T10:00:01.1000000Z ",
    pattern:
      /(?:(?:\d{4}[-/])?\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,:]\d+)?(?:Z|[+-]\d\d:?\d\d)?(?: \d\d[OE]\+?)?(?= |$)/,
  },
  { sample: "Mar 04 10:00:01 builder game[4321]: ", pattern: /[A-Z][a-z]{2} [ \d]\d [\d:.]+ \S+ [^\s:]+:/ },
  {
    sample: "[2026-03-04T10:00:01Z ERROR wgpu_hal::vulkan] ",
    pattern: /\[[^\]]{0,40}?\d\d[:.]\d\d[:.]\d\d[^\]]{0,100}\]:?/,
  },
  { sample: "[   12.345678] ", pattern: /\[ *[\d.]+ *m?s?\]/ },
  { sample: "[error] ", pattern: /\[(?![^\]]*\.spv)[A-Za-z][\w:. -]{0,40}\]:?(?!\()/ },
  { sample: "LogVulkanRHI: Error: ", pattern: /Log[A-Z]\w+:(?: (?:Error|Warning|Display):)?/ },
  { sample: "ERROR wgpu_hal::vulkan: ", pattern: /(?:ERROR|WARN|INFO|DEBUG) +\w+(?:::\w+)+:/ },
  // MSBuild, CTest, Docker Compose, BuildKit, and a quotation in an issue.
  { sample: "12>", pattern: /\d{1,4}>/ },
  { sample: "7: ", pattern: /\d{1,5}:(?= |$)/ },
  { sample: "game-1  | ", pattern: /[\w.]+[-_][\w.-]*\d +\|/ },
  { sample: "#12 3.456 ", pattern: /#\d+ \d+\.\d+/ },
  { sample: "> ", pattern: />/ },
];

const PREFIX = /* @__PURE__ */ new RegExp(`\\s*(?:${PREFIXES.map(({ pattern }) => pattern.source).join("|")})`, "y");
const MOST_PREFIXES = 8;
/** A terminal's escapes, as they are or as a paste spells them. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they start with ESC, and a link may end with BEL.
const ESCAPE = /(?:\x1b|\u241b|\^\[|\\033|\\x1b)(?:\[[\d;:?]*[A-Za-z]|\][^\x07\x1b]{0,2000}(?:\x07|\x1b\\)|\(B)/g;
/** A field of JSON or of logfmt. */
const FIELD = /(?:"(\w+)" ?: ?|(?<!\S)(\w+)=)("[^"\\]*(?:\\.[^"\\]*)*")/g;
const MESSAGE_FIELD = /^(log|message|msg|text|line|output|body|textPayload|MainMessage)$/i;
/** The layers' JSON says in other fields where a message starts, and which objects it is about. */
const LAYER_FIELD = /"Severity" ?:|"handle" ?:/;
const DEEPEST_WRAPPING = 3;
const LONGEST_WRAPPED = 2 ** 20;

function withoutPrefixes(line: string): string {
  let start = 0;
  for (let count = 0; count < MOST_PREFIXES; count++) {
    PREFIX.lastIndex = start;
    if (!PREFIX.test(line)) break;
    start = PREFIX.lastIndex;
  }
  return line.slice(start).trim();
}

function stringOf(literal: string): string {
  try {
    return JSON.parse(literal);
  } catch {
    return literal.slice(1, -1);
  }
}

/** The lines that a program printed, of which one line of a log may hold several. */
export function unwrap(line: string, depth = 0): string[] {
  const text = withoutPrefixes(line.slice(0, LONGEST_WRAPPED).replace(ESCAPE, "").replaceAll("\u00a0", " "));
  if (depth === DEEPEST_WRAPPING || !text.includes('"')) return [text];
  const messages: string[] = [];
  const rest = text.replace(FIELD, (field, name: string | undefined, key: string | undefined, literal: string) => {
    if (name === "SpecText") return "";
    if (!MESSAGE_FIELD.test(name ?? key ?? "") && !(name && name !== "name" && /(?<!\\)\\n/.test(literal)))
      return field;
    messages.push(stringOf(literal).replace(/\r?\n$/, ""));
    return "";
  });
  if (messages.length === 0) return [rest || text.slice(0, 1)];
  const lines = messages.flatMap((message) => message.split(/\r?\n/)).flatMap((each) => unwrap(each, depth + 1));
  return LAYER_FIELD.test(rest) ? [rest, ...lines] : lines;
}
