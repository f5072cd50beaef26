// The kernel for the passes over a whole module: stripping and editing it, and checking it.
export { listDoubts } from "./doubts";
export { prepareGrammar } from "./grammar";
export { index, rowOf, tagRecords } from "./module";
export { closeGaps, isDebug, markDebugInfo, startClosing } from "./strip";
export { pin, startSweep, sweep } from "./sweep";
