import { matrixFromColumns } from "../../estimators/linalg/matrix.ts";
import { BAD_FACTOR } from "../../estimators/throughput/accuracy.ts";
import { type Formula, FORMULAS } from "../../estimators/throughput/formulas.ts";
import { type Branch, growOverestimateTree } from "../../estimators/throughput/overestimates.ts";
import { type Example, INPUTS } from "../../estimators/throughput/session.ts";
import { blaming, type Source } from "../estimation/source.ts";
import { figure } from "./coverage.ts";
import { COLUMNS, readExamples } from "./read-sessions.ts";

export interface ExplainOptions {
  /** A prediction over this many times the real throughput is an overestimate; 3 by default, as in the paper. */
  readonly factor?: number | undefined;
  /** Levels of tests; 3 by default. */
  readonly depth?: number | undefined;
}

export interface Explanation {
  readonly factor: number;
  readonly trees: readonly { readonly formula: Formula; readonly tree: Branch }[];
  readonly notes: readonly string[];
}

/** Where a table does not count fast retransmits, every loss that is not a timeout is one, as in the paper. */
const tripleDuplicateFraction = ({ fastRetransmitFraction, lossFraction, timeoutFraction }: Example): number =>
  Number.isNaN(fastRetransmitFraction) ? Math.max(0, lossFraction - timeoutFraction) : fastRetransmitFraction;

export function explainExamples(
  examples: readonly Example[],
  options: ExplainOptions = {},
): Omit<Explanation, "notes"> {
  const { factor = BAD_FACTOR, depth = 3 } = options;
  const names = [...INPUTS.timeouts.map((input) => COLUMNS[input][0]), "triple_duplicate_loss_rate"];
  const features = matrixFromColumns([
    ...INPUTS.timeouts.map((input) => examples.map((example) => example[input])),
    examples.map(tripleDuplicateFraction),
  ]);
  const trees = (["sqrt", "pftk"] as const).map((formula) => {
    const over = Float64Array.from(examples, (each) => +(FORMULAS[formula](each) > factor * each.throughputBps));
    return { formula, tree: growOverestimateTree(features, names, over, depth) };
  });
  return { factor, trees };
}

/** The paper's Section 5: when does each formula overestimate? */
export async function explainThroughput(source: Source, options: ExplainOptions = {}): Promise<Explanation> {
  const { table, examples, notes } = await readExamples(source, "timeouts");
  return { ...blaming(table.source, () => explainExamples(examples, options)), notes };
}

export const classOf = ({ overShare }: Branch): string => (overShare > 0.5 ? "Over" : "Not-Over");

/** Every branch below this one, each before its own, with the tests that lead to it. */
export function branchesOf({ split }: Branch, tests: readonly string[] = []): { tests: string[]; branch: Branch }[] {
  if (!split) return [];
  const side = (sign: string, branch: Branch): ReturnType<typeof branchesOf> => {
    const here = [...tests, `${split.feature} ${sign} ${figure(split.threshold)}`];
    return [{ tests: here, branch }, ...branchesOf(branch, here)];
  };
  return [...side("<=", split.atOrBelow), ...side(">", split.above)];
}
