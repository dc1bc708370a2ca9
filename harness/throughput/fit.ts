import type { Method, MethodName } from "../../estimators/regression/method.ts";
import { fitAlgorithm } from "../../estimators/throughput/algorithm-model.ts";
import type { FeatureSet } from "../../estimators/throughput/session.ts";
import { methodOf } from "../estimation/fit.ts";
import { blaming, type Source } from "../estimation/source.ts";
import { splitByAlgorithm } from "./algorithms.ts";
import type { ThroughputModel } from "./model-file.ts";
import { featureSetsOf, readExamples } from "./read-sessions.ts";

export interface ThroughputFitOptions {
  /** By default the fullest set that the table has. */
  readonly features?: FeatureSet | undefined;
  /** A learner to apply as the paper does, to the plain columns. By default ours. */
  readonly method?: MethodName | Method | "default" | undefined;
  readonly seed?: number | undefined;
  /** Told of sessions that are left out. */
  readonly onNote?: ((note: string) => void) | undefined;
}

/** Fits a model for each congestion control in throughput tables or runs of bulk transfers. */
export async function fitThroughput(
  sources: Source | readonly Source[],
  options: ThroughputFitOptions = {},
): Promise<ThroughputModel> {
  const { method: asked = "default", seed = 1, onNote } = options;
  const method = asked === "default" ? undefined : methodOf(asked);
  const read = await Promise.all([sources].flat().map((source) => readExamples(source, options.features)));
  for (const note of read.flatMap(({ notes }) => notes)) onNote?.(note);
  const examples = read.flatMap((each) => each.examples);
  const features = options.features ?? featureSetsOf(examples).at(-1)!;
  const algorithms = blaming(read.map(({ table }) => table.source).join(", "), () =>
    splitByAlgorithm(examples).map((own) => fitAlgorithm(own, { features, method, seed })),
  );
  return { method: method?.name ?? "default", features, algorithms };
}
