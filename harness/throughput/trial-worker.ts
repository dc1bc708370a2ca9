import { workerData } from "piscina";
import type { Learning } from "../../estimators/throughput/algorithm-model.ts";
import { runTrial, type Split } from "./trial.ts";

export default (learning: Learning): Float64Array => runTrial(workerData as Split, learning);
