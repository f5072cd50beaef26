// Reading a symbol store. Apart from the main entry point, so that a bundler can leave it to `decode` to load on demand.

export { openStore } from "../store/over-http.js";
export { SymbolStore } from "../store/symbol-store.js";
