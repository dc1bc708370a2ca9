import { type FusedMethod, METHODS, type SingleMethod } from "../regression/method.ts";

/** Up to here a Gaussian process is exact and quick, and better than boosting and a perceptron. */
const FEW_ROWS = 1000;

const BOOSTED = { ...METHODS.mart, trees: 100, learningRate: 0.1, subsample: 0.5, maxLeaves: 24, minLeaf: 10 };

/**
 * Trees and a smooth learner, fused by linear regression on their held-out outputs. On many rows a forest trims the
 * worst errors but is most of a model's size and time, so `compact` leaves it out there.
 */
export function defaultMethod(rows: number, { compact = false } = {}): FusedMethod {
  const forest = { ...METHODS["extra-trees"], minLeaf: Math.max(2, Math.round(rows / 2500)) };
  const fuse = (folds: number, ...members: SingleMethod[]): FusedMethod => ({
    name: "lr-f",
    members,
    fuser: METHODS.lr,
    folds,
  });
  if (rows <= FEW_ROWS) return fuse(5, forest, { ...METHODS.gpr, compressTails: false });
  return fuse(3, BOOSTED, { ...METHODS.mlp, compressTails: false }, ...(compact ? [] : [forest]));
}
