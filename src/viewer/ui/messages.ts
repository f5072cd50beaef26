import { isSpirvError, messageOf } from "../../core/base/errors.js";
import { withFlagNames } from "../../jobs/text/flag-names.js";
import { button, byId, html, setChildren, span } from "./dom.js";

export interface Message {
  text: string;
  isError?: boolean;
  /** What the user can do about it. */
  actions?: [label: string, act: () => void][];
}

/** An error's `choices` become buttons, so it is shown as their question. */
export function pageText(said: unknown): string {
  return (isSpirvError(said) && said.choices?.question) || withFlagNames(messageOf(said));
}

export function failure(name: string, error: unknown, actions?: Message["actions"]): Message {
  return { text: `${name}: ${pageText(error)}`, isError: true, actions };
}

export const keptForModule = (name: string): Message => ({ text: `${name} is kept until its module is opened.` });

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
