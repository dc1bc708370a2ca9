export interface TreeLimits {
  readonly minLeaf: number;
  readonly maxDepth?: number;
  /** With this limit a tree grows best split first. */
  readonly maxLeaves?: number;
}

export interface LinearMethod {
  readonly name: "lr";
}

export interface TreeMethod extends TreeLimits {
  readonly name: "rt";
}

export interface ForestMethod extends TreeLimits {
  readonly name: "bagging" | "extra-trees";
  readonly trees: number;
}

export interface BoostingMethod extends TreeLimits {
  readonly name: "eot" | "mart";
  readonly trees: number;
  readonly learningRate: number;
  /** The share of rows, drawn anew for each tree, that it grows on. */
  readonly subsample: number;
}

/** The smooth learners work on standardised features and target, and their settings are in those units. */
export interface SmoothMethod {
  /** Whether a heavy-tailed feature is first put on a log-like scale. */
  readonly compressTails: boolean;
}

export interface SvmMethod extends SmoothMethod {
  readonly name: "svm";
  readonly cost: number;
  readonly epsilon: number;
  /** Of the kernel exp(-gamma d²). The default is 1 over the number of features. */
  readonly gamma?: number;
}

export interface GprMethod extends SmoothMethod {
  readonly name: "gpr";
  readonly leastLengthScale: number;
}

export interface MlpMethod extends SmoothMethod {
  readonly name: "mlp";
  readonly hiddenUnits: number;
  readonly maxIterations: number;
  /** The precision of a Gaussian prior on each weight. */
  readonly weightDecay: number;
}

export type SingleMethod =
  | LinearMethod
  | TreeMethod
  | ForestMethod
  | BoostingMethod
  | SvmMethod
  | GprMethod
  | MlpMethod;

export interface FusedMethod {
  readonly name: "lr-f" | "gpr-f";
  readonly members: readonly SingleMethod[];
  readonly fuser: SingleMethod;
  readonly folds: number;
}

export type Method = SingleMethod | FusedMethod;
export type MethodName = Method["name"];

const lr: LinearMethod = { name: "lr" };
const rt: TreeMethod = { name: "rt", minLeaf: 5 };
const eot: BoostingMethod = { name: "eot", trees: 100, learningRate: 0.1, subsample: 1, maxDepth: 3, minLeaf: 5 };
const svm: SvmMethod = { name: "svm", cost: 1, epsilon: 0.1, compressTails: true };
// Repeats with almost equal times draw the length scale towards 0, where the rank soars and the error does not fall.
const gpr: GprMethod = { name: "gpr", leastLengthScale: 0.03, compressTails: true };
// A member's output moves a little from one fold to the next, and a shorter length scale would learn those moves.
const gprFuser: GprMethod = { name: "gpr", leastLengthScale: 4, compressTails: false };
const members = [eot, gpr, lr, rt, svm];

/** Each method at its default settings. Change one by spreading: `{ ...METHODS.mart, trees: 200 }`. */
export const METHODS = {
  lr,
  rt,
  eot,
  svm,
  gpr,
  "lr-f": { name: "lr-f", members, fuser: lr, folds: 5 } as FusedMethod,
  "gpr-f": { name: "gpr-f", members, fuser: gprFuser, folds: 5 } as FusedMethod,
  // The next three are set as in El Khayat, Geurts and Leduc, section 4.2.
  bagging: { name: "bagging", trees: 25, minLeaf: 1 } as ForestMethod,
  "extra-trees": { name: "extra-trees", trees: 25, minLeaf: 1 } as ForestMethod,
  mart: { name: "mart", trees: 25, learningRate: 0.2, subsample: 1, maxLeaves: 40, minLeaf: 1 } as BoostingMethod,
  mlp: { name: "mlp", hiddenUnits: 16, maxIterations: 60, weightDecay: 1, compressTails: true } as MlpMethod,
} as const satisfies Record<MethodName, Method>;

export const METHOD_NAMES = Object.keys(METHODS) as MethodName[];
