import { parentPort, workerData } from "node:worker_threads";
import { work } from "./pool.js";

work(workerData).then((outcomes) => parentPort?.postMessage(outcomes));
