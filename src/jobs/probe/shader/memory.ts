// The words that a probe writes to: a storage buffer at a binding, or memory that the layer gives it by address.
import { Op } from "../../../core/grammar/op.generated.js";
import type { Cursor } from "../../edit/cursor.js";
import type { Editor } from "../../edit/editor.js";
import type { Binding } from "./bindings.js";
import { addIf } from "./functions.js";

const STORAGE_BUFFERS_IN_CORE = 0x10300;
const ADDRESSES_IN_CORE = 0x10500;
const VULKAN_MEMORY_MODEL = 3;
const [DEVICE_SCOPE, QUEUE_FAMILY_SCOPE] = [1, 5];

export const hasVulkanModel = (editor: Editor): boolean =>
  editor.code.word(editor.code.rowsWith(Op.MemoryModel)[0], 2) === VULKAN_MEMORY_MODEL;

function addBlock(editor: Editor, decoration: string): number {
  const array = editor.add("OpTypeRuntimeArray", editor.type("OpTypeInt", 32, 0));
  const block = editor.add("OpTypeStruct", array);
  editor.add("OpDecorate", array, "ArrayStride", 4);
  editor.add("OpDecorate", block, decoration);
  editor.add("OpMemberDecorate", block, 0, "Offset", 0);
  return block;
}

export class ProbeMemory {
  private readonly uint: number;

  /** `end` is the first word that is not yet given out. */
  private constructor(
    private readonly editor: Editor,
    private readonly storage: string,
    private readonly blockAt: (place: Cursor) => number,
    public end: number,
  ) {
    this.uint = editor.type("OpTypeInt", 32, 0);
  }

  /** Shaders that share the buffer each start at a word of their own. */
  static bound(editor: Editor, [set, binding]: Binding, firstWord: number): ProbeMemory {
    const [storage, decoration] =
      editor.splice.version >= STORAGE_BUFFERS_IN_CORE ? ["StorageBuffer", "Block"] : ["Uniform", "BufferBlock"];
    const variable = editor.add(
      "OpVariable",
      editor.type("OpTypePointer", storage, addBlock(editor, decoration)),
      storage,
    );
    editor.add("OpDecorate", variable, "DescriptorSet", set);
    editor.add("OpDecorate", variable, "Binding", binding);
    return new ProbeMemory(editor, storage, () => variable, firstWord);
  }

  /** `halves` are the constants that will hold the address, low word first. Two words need no 64-bit integers. */
  static addressed(editor: Editor, halves: number[]): ProbeMemory {
    const [row] = editor.code.rowsWith(Op.MemoryModel);
    editor.require("PhysicalStorageBufferAddresses");
    if (editor.splice.version < ADDRESSES_IN_CORE) editor.require("SPV_KHR_physical_storage_buffer");
    editor.replace({ row }).add("OpMemoryModel", "PhysicalStorageBuffer64", editor.code.word(row, 2));
    const address = editor.add(
      "OpConstantComposite",
      editor.type("OpTypeVector", editor.type("OpTypeInt", 32, 0), 2),
      ...halves,
    );
    const pointer = editor.type("OpTypePointer", "PhysicalStorageBuffer", addBlock(editor, "Block"));
    return new ProbeMemory(editor, "PhysicalStorageBuffer", (place) => place.add("OpBitcast", pointer, address), 0);
  }

  /** Gives the first. */
  allocate(words: number): number {
    this.end += words;
    return this.end - words;
  }

  /** `index` and `value` are ids. Gives what the word held. */
  atomic(place: Cursor, op: string, index: number, value: number): number {
    const { editor } = this;
    // Under the Vulkan memory model, the device's scope would need a feature of its own.
    const scope = editor.uint(hasVulkanModel(editor) ? QUEUE_FAMILY_SCOPE : DEVICE_SCOPE);
    return place.add(op, this.uint, this.pointerTo(place, index), scope, editor.uint(0), value);
  }

  /** Adds one to a count of two words. Gives what its low word held. */
  increment(body: Cursor, low: number): number {
    const { editor, uint } = this;
    const one = editor.uint(1);
    const before = this.atomic(body, "OpAtomicIAdd", low, one);
    addIf(editor, body, body.add("OpIEqual", editor.type("OpTypeBool"), before, editor.uint(0xffffffff)), () =>
      this.atomic(body, "OpAtomicIAdd", body.add("OpIAdd", uint, low, one), one),
    );
    return before;
  }

  /** Sets a word to 1. Every invocation does this, so it looks first, which a GPU does in its cache. */
  raise(body: Cursor, index: number): void {
    const { editor } = this;
    const held = body.add("OpLoad", this.uint, this.pointerTo(body, index), "Aligned", 4);
    addIf(editor, body, body.add("OpIEqual", editor.type("OpTypeBool"), held, editor.uint(0)), () =>
      this.atomic(body, "OpAtomicExchange", index, editor.uint(1)),
    );
  }

  private pointerTo(place: Cursor, index: number): number {
    const { editor } = this;
    return place.add(
      "OpAccessChain",
      editor.type("OpTypePointer", this.storage, this.uint),
      this.blockAt(place),
      editor.uint(0),
      index,
    );
  }
}
