import { join } from "node:path";

/** The path of a file in dist/. The code that asks is in dist/command/. */
export function shippedFile(name: string): string {
  return join(__dirname, "..", name);
}
