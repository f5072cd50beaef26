import Prism from "prismjs/components/prism-core.js";
import "prismjs/components/prism-clike.js";
import "prismjs/components/prism-c.js";
import "prismjs/components/prism-glsl.js";
import "prismjs/components/prism-hlsl.js";
import "prismjs/components/prism-opencl.js";
import "prismjs/components/prism-rust.js";
import "prismjs/components/prism-wgsl.js";
import type { Token } from "prismjs";
import { type Child, span } from "../ui/dom.js";

const LONGEST_COLOURED = 2000;
const GRAMMARS: [RegExp, string][] = [
  [/hlsl|slang/i, "hlsl"],
  [/opencl|\.cl/i, "opencl"],
  [/wgsl/i, "wgsl"],
  [/rust|\.rs/i, "rust"],
];

function nodesOf(token: string | Token | (string | Token)[]): Child[] {
  if (Array.isArray(token)) return token.flatMap(nodesOf);
  return [typeof token === "string" ? token : span(`token-${token.type}`, ...nodesOf(token.content))];
}

/** Colours a text's lines one at a time, as they come into view. */
export class Highlighter {
  private readonly grammar: Prism.Grammar;
  /** The positions of the lines that start inside a comment. */
  private readonly commented = new Set<number>();

  constructor(
    private readonly lines: string[],
    /** The language's name, or the file's extension, or both. */
    language: string,
  ) {
    this.grammar = Prism.languages[GRAMMARS.find(([sign]) => sign.test(language))?.[1] ?? "glsl"];
    let isOpen = false;
    for (const [position, text] of lines.entries()) {
      if (isOpen) this.commented.add(position);
      const comments: string[] = `${isOpen ? "/*" : ""}${text}`.match(/\/\/.*|"[^"]*"|\/\*.*?(?:\*\/|$)/g) ?? [];
      isOpen = /^\/\*(?!.*\*\/$)/.test(comments.at(-1) ?? "");
    }
  }

  line(position: number): Child[] {
    const text = this.lines[position];
    if (text.length > LONGEST_COLOURED) return [text];
    const comment = (this.commented.has(position) && /^.*?(\*\/|$)/.exec(text)?.[0]) || "";
    return [
      comment && span("token-comment", comment),
      ...nodesOf(Prism.tokenize(text.slice(comment.length), this.grammar)),
    ];
  }
}
