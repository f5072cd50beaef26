// What an instruction is to debug info. AssemblyScript compiles this file too, so it holds only numbers.

/** One byte per instruction says what it is, as far as debug info cares. */
export const enum Tag {
  Other = 0,
  String = 1,
  Terminator = 2,
  Line = 3,
  NoLine = 4,
  Source = 5,
  SourceContinued = 6,
  /** OpMemberName, OpSourceExtension and OpModuleProcessed. */
  Note = 7,
  Extension = 8,
  GraphEntryPoint = 9,
  Decorate = 10,
  Variable = 11,
  /** A composite constant so long that only its first `BULK_HEAD` words are kept. */
  Bulk = 12,
  /** Any instruction that decorates, other than OpDecorate. */
  Annotation = 13,
  SpecConstant = 14,
  Label = 15,
  /** From here on, the scanner does more than copy the tag from its table. */
  ExtInst = 16,
  Constant = 17,
  Composite = 18,
  Name = 19,
  Import = 20,
  Function = 21,
  Graph = 22,
  FunctionEnd = 23,
  GraphEnd = 24,
  /** From here on, debug records: a set's own tag for an unknown record, else that tag + 1 + the record number. */
  DraftRecord = 32,
  GraphRecord = 40,
  DebugGraph = 42,
  DebugOperation = 43,
  DebugTensor = 44,
  ShaderRecord = 64,
}

/** The tags of the shader sets' records: `Tag.ShaderRecord` + 1 + the record number, which all the sets share. */
export const enum Debug {
  InfoNone = 65,
  CompilationUnit,
  TypeBasic,
  TypePointer,
  TypeQualifier,
  TypeArray,
  TypeVector,
  Typedef,
  TypeFunction,
  TypeEnum,
  TypeComposite,
  TypeMember,
  TypeInheritance,
  TypePtrToMember,
  TypeTemplate,
  TypeTemplateParameter,
  TypeTemplateTemplateParameter,
  TypeTemplateParameterPack,
  GlobalVariable,
  FunctionDeclaration,
  Function,
  LexicalBlock,
  LexicalBlockDiscriminator,
  Scope,
  NoScope,
  InlinedAt,
  LocalVariable,
  InlinedVariable,
  Declare,
  Value,
  Operation,
  Expression,
  MacroDef,
  MacroUndef,
  ImportedEntity,
  Source,
  Module,
  FunctionDefinition = 166,
  SourceContinued,
  Line,
  NoLine,
  BuildIdentifier,
  StoragePath,
  EntryPoint,
  TypeMatrix,
  TypeVectorId,
  TypeCooperativeMatrix,
}

export const LAST_TAG = 255;

const CORE_DEBUG_TAGS =
  (1 << Tag.String) |
  (1 << Tag.Line) |
  (1 << Tag.NoLine) |
  (1 << Tag.Source) |
  (1 << Tag.SourceContinued) |
  (1 << Tag.Note) |
  (1 << Tag.Name);

export function isDebugTag(tag: number): boolean {
  return tag >= Tag.DraftRecord || ((1 << tag) & CORE_DEBUG_TAGS) !== 0;
}

const IDLE_TAGS =
  CORE_DEBUG_TAGS |
  (1 << Tag.Variable) |
  (1 << Tag.Label) |
  (1 << Tag.Function) |
  (1 << Tag.Graph) |
  (1 << Tag.FunctionEnd) |
  (1 << Tag.GraphEnd);

/** Whether an instruction does work, if it is in a function. */
export function isCodeTag(tag: number): boolean {
  return tag < Tag.DraftRecord && ((1 << tag) & IDLE_TAGS) === 0;
}
