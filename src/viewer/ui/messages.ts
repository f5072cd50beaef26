import { messageOf } from "../../core/base/errors.js";
import { button, byId, html, setChildren, span } from "./dom.js";

export interface Message {
  text: string;
  isError?: boolean;
  /** What the user can do about it. */
  actions?: [label: string, act: () => void][];
}

/** The library and the command advise with their own options, which mean nothing on a page. */
const FOR_THE_PAGE: [RegExp, string][] = [
  [/pass its --sidecar or --store/, "drop its sidecar or debug twin on this page"],
  [/pass the (\.dbg\.spv that has the same build identifier).*/, "drop the $1 on this page"],
  [/ \(name another with the option "column"\)/, ""],
  [/: pick (.*) with the option "column"/, ": $1"],
  [/[:;,] [^:;,]* the option "\w+"/, ""],
];

export function pageText(said: unknown): string {
  return FOR_THE_PAGE.reduce((text, [pattern, instead]) => text.replace(pattern, instead), messageOf(said));
}

export function failure(name: string, error: unknown, actions?: Message["actions"]): Message {
  return { text: `${name}: ${pageText(error)}`, isError: true, actions };
}

const MOST_MESSAGES = 20;

/** Fills one of the bars under the header. */
export function say(bar: "news" | "advice", messages: Message[]): void {
  const lines = messages.slice(0, MOST_MESSAGES).map(({ text, isError, actions = [] }) => {
    const line: HTMLElement = html(
      "div",
      { class: "message", role: isError ? "alert" : "status" },
      span("grow", text),
      ...actions.map(([label, act]) => button(label, act)),
      button("×", () => line.remove(), { class: "plain", "aria-label": "Dismiss" }),
    );
    return line;
  });
  setChildren(byId(bar), lines);
}
