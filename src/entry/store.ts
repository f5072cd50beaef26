/**
 * Reading a symbol store.
 * @module spirv-debuginfo/store
 */

export { openStore } from "../symbols/store/over-http.js";
export { SymbolStore } from "../symbols/store/symbol-store.js";
