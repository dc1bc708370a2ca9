import { InputError } from "../records/input-error.ts";
import { quoted } from "../tables/table.ts";

interface Labelled {
  readonly congestionControl?: string | undefined;
}

/** Row numbers by congestion control, in order of first appearance. */
export function rowsByAlgorithm(rows: readonly Labelled[]): Map<string | undefined, number[]> {
  const groups = new Map<string | undefined, number[]>();
  rows.forEach(({ congestionControl }, row) => {
    if (!groups.has(congestionControl)) groups.set(congestionControl, []);
    groups.get(congestionControl)!.push(row);
  });
  return groups;
}

export const splitByAlgorithm = <Row extends Labelled>(rows: readonly Row[]): Row[][] =>
  [...rowsByAlgorithm(rows).values()].map((members) => members.map((row) => rows[row]!));

/** What was learnt of one congestion control. A lone model serves where either side does not name one. */
export function chooseAlgorithm<Model extends Labelled>(models: readonly Model[], name: string | undefined): Model {
  const lone = models.length === 1 && (name === undefined || models[0]!.congestionControl === undefined);
  const model = lone ? models[0] : models.find(({ congestionControl }) => congestionControl === name);
  if (model) return model;
  const known = models.flatMap(({ congestionControl }) => congestionControl ?? []).join(", ");
  throw new InputError(
    `The congestion control must be one that the model learnt (${known}), got ${name ? quoted(name) : "none"}.`,
  );
}
