// In a file of its own, so that a bundler can drop the library with it.
import Papa from "papaparse";

export const { parse, unparse } = Papa;
