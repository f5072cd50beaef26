import { REPORT, REPORT_START } from "../probe/shader/marks.js";
import { unwrap } from "./unwrap.js";

/** The lines of one report share it. */
export interface Report {
  tag: string;
  id: number;
  /** The line that holds it. */
  text: string;
}

export interface ReportLine {
  text: string;
  report: Report;
}

export function reportIn(text: string): Report | undefined {
  const match = text.includes(REPORT_START) && REPORT.exec(text);
  return match ? { tag: match[1], id: Number(match[2]), text } : undefined;
}

/** "NaN", "infinity", or the name of a variable. One instruction can be the place of several. */
export const subjectOf = ({ text, tag }: Report): string =>
  /: ([^:=]*?) ?[:=]/.exec(text.slice(text.indexOf(tag)))?.[1] ?? "";

/** Its invocation and values, without what the log wrapped them in. */
export function saidBy({ text }: Report): { invocation: number[]; text: string } {
  const [, , , invocation = "", values = ""] =
    unwrap(text)
      .map((line) => REPORT.exec(line))
      .find(Boolean) ?? [];
  return { invocation: invocation.split(",").map(Number), text: values };
}

const BEFORE_REPORT = /\[ [\w-]*DEBUG-PRINTF \]|DebugPrintf:\W*$/;
const AFTER_REPORT =
  /\bStage = |Command buffer \(|(?:Dispatch|Draw|Trace) Index |(?:Shader Module|Shader Object|Pipeline) \(|SPIR-V Instruction|Unable to find shader source|Objects: \d|\[\d+\] Vk\w+ 0x/;
const MOST_BEFORE = 2;

export class ReportLines {
  private held: string[] = [];
  private current?: Report;

  get isHolding(): boolean {
    return this.held.length > 0;
  }

  /** Gives the lines that are ready, in order. Those that are no part of a report stay as text. */
  add(text: string): (string | ReportLine)[] {
    const report = reportIn(text);
    if (report) {
      this.current = report;
      return [...this.release(), text].map((each) => ({ text: each, report }));
    }
    const opens = BEFORE_REPORT.test(text);
    if (this.current && !opens && (AFTER_REPORT.test(text) || unwrap(text).join("") === ""))
      return [{ text, report: this.current }];
    this.current = undefined;
    if (!opens) return [...this.release(), text];
    this.held.push(text);
    return this.held.splice(0, this.held.length - MOST_BEFORE);
  }

  release(): string[] {
    return this.held.splice(0);
  }
}
