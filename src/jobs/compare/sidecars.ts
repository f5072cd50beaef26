// Two models come with a list of sidecars, and each goes to the model that it fits.
import { isSpirvError } from "../../core/base/errors.js";

/** Whether a decode failed because its sidecar or twin is not its own. */
export const isOfAnother = (error: unknown): boolean =>
  isSpirvError(error, "sidecar-mismatch") || isSpirvError(error, "bad-sidecar");

/** `open` decodes one of the models with a sidecar or twin. A model that none fits has undefined, and one that fits no model is refused. */
export async function fitSidecars<Model, Sidecar, Opened>(
  models: Model[],
  sidecars: Sidecar[],
  open: (model: Model, sidecar: Sidecar) => Promise<Opened>,
): Promise<(Opened | undefined)[]> {
  const fits: { sidecar: Sidecar; opened: Opened }[][] = models.map(() => []);
  for (const sidecar of sidecars) {
    const refusals: unknown[] = [];
    for (const [at, model] of models.entries()) {
      try {
        fits[at].push({ sidecar, opened: await open(model, sidecar) });
      } catch (error) {
        if (!isOfAnother(error)) throw error;
        refusals.push(error);
      }
    }
    if (refusals.length === models.length) throw refusals[0];
  }
  // With no debug ids, two builds can fit both. Then they are taken in order.
  return fits.map((own, at) => (own.find(({ sidecar }) => sidecar === sidecars[at]) ?? own.at(0))?.opened);
}
