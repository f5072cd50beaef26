// The rules of NonSemantic.Graph.DebugInfo.
import { Op } from "../../core/grammar/op.generated.js";
import { GraphWord } from "../../core/grammar/sets.js";
import { Tag } from "../../core/grammar/tags.js";
import { TensorTypes } from "../../core/graph/tensor-types.js";
import type { Checker } from "./checker.js";
import { setVersion } from "./import-rules.js";
import { planOf } from "./record-plans.js";

function expectTag(checker: Checker, row: number, word: GraphWord, operand: string, tag: Tag, wanted: string): number {
  const target = checker.resolve(row, operand, checker.code.word(row, word));
  if (target < 0 || checker.code.tags[target] === tag) return target;
  checker.wrongKind(row, operand, target, wanted);
  return -1;
}

function checkOperation(checker: Checker, row: number): void {
  const { code } = checker;
  const debugGraph = expectTag(checker, row, GraphWord.Subject, "DebugGraph", Tag.DebugGraph, "a DebugGraph");
  const graph = code.operandRow(debugGraph, GraphWord.Subject);
  const length = code.length(row);
  if (length <= GraphWord.Rest) checker.error(row, "operand-count", "it must list at least one instruction");
  for (let word = GraphWord.Rest; word < length; word++) {
    const id = code.word(row, word);
    const target = checker.resolve(row, "an instruction", id);
    if (target < 0) continue;
    const home = code.graphAt(target);
    if (!home) checker.error(row, "outside-graph", `%${id} is not in any graph`);
    else if (code.tag(graph) === Tag.Graph && home.start !== graph) {
      checker.error(row, "outside-graph", `%${id} is not in graph %${code.ids[graph]}`);
    }
  }
}

function checkTensor(checker: Checker, row: number, types: TensorTypes): void {
  const { code } = checker;
  const tensor = checker.resolve(row, "Tensor", code.word(row, GraphWord.Subject));
  const hasIndex = code.length(row) > GraphWord.Rest;
  const index = hasIndex ? checker.resolve(row, "Index", code.word(row, GraphWord.Rest)) : -1;
  const indexType = code.operandRow(index, 1);
  const isUint32 =
    code.opcode(indexType) === Op.TypeInt && code.word(indexType, 2) === 32 && code.word(indexType, 3) === 0;
  if (index >= 0 && (code.opcode(index) !== Op.Constant || !isUint32)) {
    checker.wrongKind(row, "Index", index, "a 32-bit unsigned OpConstant");
  }
  if (tensor < 0) return;

  const type = code.typeRow(tensor);
  if (types.isTensor(type)) {
    if (hasIndex) checker.error(row, "tensor-index", "it has an Index, but its Tensor is not a composite");
  } else if (!types.isCompositeOfTensors(type)) {
    checker.wrongKind(row, "Tensor", tensor, "a tensor or a composite of tensors");
  } else if (!hasIndex) {
    checker.error(row, "tensor-index", "its Tensor is a composite, so it needs an Index");
  } else if (isUint32 && code.word(index, 3) >= (types.memberCount(type) ?? Infinity)) {
    checker.warn(row, "tensor-index", `Index ${code.word(index, 3)} is past the composite's last member`);
  }
}

export class GraphRules {
  private readonly types: TensorTypes;

  constructor(private readonly checker: Checker) {
    this.types = new TensorTypes(checker.code);
  }

  checkRecord(row: number): void {
    const { checker } = this;
    if (
      !checker.checkShape(row, checker.code.layoutOf(row), (layout, { name }) => planOf(layout, setVersion(name) > 1))
    )
      return;
    const tag = checker.code.tags[row];
    expectTag(checker, row, GraphWord.Name, "Name", Tag.String, "an OpString");
    if (tag === Tag.DebugGraph) expectTag(checker, row, GraphWord.Subject, "Graph", Tag.Graph, "an OpGraphARM");
    else if (tag === Tag.DebugOperation) checkOperation(checker, row);
    else checkTensor(checker, row, this.types);
  }
}
