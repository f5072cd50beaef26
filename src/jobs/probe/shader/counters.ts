// Counts how often each region runs, in a storage buffer.
import { SpirvError } from "../../../core/base/errors.js";
import { Decorated } from "../../../core/code/decorations.js";
import { Op } from "../../../core/grammar/op.generated.js";
import type { Cursor } from "../../edit/cursor.js";
import type { Editor } from "../../edit/editor.js";
import { addCall, addFunction, addIf } from "./functions.js";
import type { Invocation } from "./invocation.js";
import { COUNTS_MAGIC, counterName, HEAD_WORDS } from "./marks.js";

const STORAGE_BUFFERS_IN_CORE = 0x10300;
const VULKAN_MEMORY_MODEL = 3;
const [DEVICE_SCOPE, QUEUE_FAMILY_SCOPE] = [1, 5];

/** The storage buffer that a probe counts in. It must start as zeros. */
export interface CountsBuffer {
  /** Its descriptor set. */
  set: number;
  /** Its binding there. */
  binding: number;
  /** Its least size. */
  bytes: number;
}

export type Binding = readonly [set: number, binding: number];

/** By default, the binding after the last. Only a set's last binding may be an array of no fixed length, so that takes a new set. */
function chooseBinding({ module }: Editor, wanted?: Binding): Binding {
  const { code } = module.resolver;
  const used = code.rowsWith(Op.Variable, Op.UntypedVariableKHR).flatMap((row) => {
    const [set, binding] = [Decorated.DescriptorSet, Decorated.Binding].map((each) =>
      code.decorations.value(code.ids[row], each),
    );
    return binding === null ? [] : { set: set ?? 0, binding, row };
  });
  const last = used.sort((a, b) => a.set - b.set || a.binding - b.binding).at(-1);
  const isOpenEnded = last && code.opcode(code.operandRow(code.typeRow(last.row), 3)) === Op.TypeRuntimeArray;
  const free: Binding = !last ? [0, 0] : isOpenEnded ? [last.set + 1, 0] : [last.set, last.binding + 1];
  const taken = used.find(({ set, binding }) => set === wanted?.[0] && binding === wanted[1]);
  if (!taken) return wanted ?? free;
  const fault = `binding ${wanted?.join(":")} is in use, and ${free.join(":")} is free`;
  throw new SpirvError("cannot-probe", fault, module.offset + code.offsetOf(taken.row));
}

/** Declares the buffer, and gives what adds an atomic operation on one of its words. */
function addBuffer(
  editor: Editor,
  [set, binding]: Binding,
): (place: Cursor, op: string, index: number, value: number) => number {
  const { code } = editor;
  const uint = editor.type("OpTypeInt", 32, 0);
  const [storage, decoration] =
    editor.splice.version >= STORAGE_BUFFERS_IN_CORE ? ["StorageBuffer", "Block"] : ["Uniform", "BufferBlock"];
  const array = editor.add("OpTypeRuntimeArray", uint);
  const block = editor.add("OpTypeStruct", array);
  const variable = editor.add("OpVariable", editor.type("OpTypePointer", storage, block), storage);
  editor.add("OpDecorate", array, "ArrayStride", 4);
  editor.add("OpDecorate", block, decoration);
  editor.add("OpMemberDecorate", block, 0, "Offset", 0);
  editor.add("OpDecorate", variable, "DescriptorSet", set);
  editor.add("OpDecorate", variable, "Binding", binding);
  // Under the Vulkan memory model, the device's scope would need a feature of its own.
  const isVulkanModel = code.word(code.rowsWith(Op.MemoryModel)[0], 2) === VULKAN_MEMORY_MODEL;
  const scope = editor.uint(isVulkanModel ? QUEUE_FAMILY_SCOPE : DEVICE_SCOPE);
  return (place, op, index, value) => {
    const word = place.add(
      "OpAccessChain",
      editor.type("OpTypePointer", storage, uint),
      variable,
      editor.uint(0),
      index,
    );
    return place.add(op, uint, word, scope, editor.uint(0), value);
  };
}

export function addCounters(
  editor: Editor,
  regions: number[][],
  options: { tag: string; binding?: Binding; invocation?: Invocation },
): CountsBuffer {
  const [set, binding] = chooseBinding(editor, options.binding);
  const atomic = addBuffer(editor, [set, binding]);
  const [uint, bool, one] = [editor.type("OpTypeInt", 32, 0), editor.type("OpTypeBool"), editor.uint(1)];
  const count = addFunction(editor, [uint], (body, [low]) =>
    addIf(editor, body, options.invocation?.isWanted(body), () => {
      const before = atomic(body, "OpAtomicIAdd", low, one);
      addIf(editor, body, body.add("OpIEqual", bool, before, editor.uint(0xffffffff)), () =>
        atomic(body, "OpAtomicIAdd", body.add("OpIAdd", uint, low, one), one),
      );
      addIf(editor, body, body.add("OpIEqual", bool, before, editor.uint(0)), () => {
        for (const [at, word] of [COUNTS_MAGIC, Number.parseInt(options.tag, 16)].entries())
          atomic(body, "OpAtomicExchange", editor.uint(at), editor.uint(word));
      });
    }),
  );
  editor.add("OpName", count, counterName(options.tag, editor.module.bound));
  for (const [at, [first]] of regions.entries())
    addCall(editor, editor.before({ row: first }), count, editor.uint(HEAD_WORDS + 2 * at));
  return { set, binding, bytes: 4 * (HEAD_WORDS + 2 * regions.length) };
}
