import { Exit } from "../arguments.js";
export async function view(): Promise<Exit> {
  return Exit.Failure;
}
