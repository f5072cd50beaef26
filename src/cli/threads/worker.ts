import { parentPort, workerData } from "node:worker_threads";
import { type Shared, taker, type Work } from "./pool.js";

const WORK: Record<Shared<never>["kind"], () => Promise<Work<never, unknown>>> = {
  survey: async () => (await import("./survey.js")).surveyEach,
  strip: async () => (await import("./strip.js")).stripEach,
};

const shared: Shared<never> = workerData;
WORK[shared.kind]()
  .then((work) => work(shared.task, taker(shared)))
  .then((outcomes) => parentPort?.postMessage(outcomes));
