// Reading a symbol store. Apart from the main entry point, so that a bundler can leave it to `decode` to load on demand.

export { openStore } from "./symbols/store/over-http.js";
export { SymbolStore } from "./symbols/store/store.js";
