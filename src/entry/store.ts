// Reading a symbol store.

export { openStore } from "../store/over-http.js";
export { SymbolStore } from "../store/symbol-store.js";
