/**
 * Reading a symbol store.
 * @module spirv-debuginfo/store
 */

export { openStore } from "../store/over-http.js";
export { SymbolStore } from "../store/symbol-store.js";
