import { minimise } from "../../linalg/minimise.ts";
import { copyIn, withScratch } from "../../linalg/simd.ts";
import { columnProducts, gram, type Tridiagonal, tridiagonalise } from "../../linalg/symmetric.ts";
import type { Sample } from "../scaling.ts";
import { LowRankKernel } from "./low-rank.ts";

// The covariance is signal × (K + noiseRatio × I). The best signal has a closed form, and once K is tridiagonal
// each noise ratio costs one pass over its rank; so only the length scale needs new factorisations.

export interface Evidence {
  readonly noiseRatio: number;
  readonly signalVariance: number;
  /** The negative log marginal likelihood. */
  readonly cost: number;
}

/** How much of the kernel's trace may be left out, as a share of the noise ratio. */
const REMAINDER_SHARE = 0.1;
const MOST_RANK = 1024;
const NOISE_RATIOS = { least: Math.log(1e-9), most: Math.log(1e5) };

export const gammaOf = (lengthScale: number): number => 0.5 / lengthScale ** 2;

function evidenceAt(
  noiseRatio: number,
  reduced: Tridiagonal,
  rows: number,
  square: number,
  remainder: number,
): Evidence {
  const { diagonal, couplings } = reduced;
  let logDeterminant = (rows - diagonal.length) * Math.log(noiseRatio);
  let explained = 0;
  for (let index = 0; index < diagonal.length; index++) {
    const pivot = Math.max(diagonal[index]! - explained, 0) + noiseRatio;
    logDeterminant += Math.log(pivot);
    explained = couplings[index]! / pivot;
  }
  const signalVariance = Math.max(square - explained, 1e-14 * rows) / (noiseRatio * rows);
  // The remainder's term is that of Titsias (2009); it makes up, to first order, for the columns left out.
  const cost = (rows * Math.log(2 * Math.PI * Math.E * signalVariance) + logDeterminant + remainder / noiseRatio) / 2;
  return { noiseRatio, signalVariance, cost };
}

export interface Factorised extends Evidence {
  readonly kernel: LowRankKernel;
  /** L'L and L'y. */
  readonly products: Float64Array;
  readonly pull: Float64Array;
}

/** Factorises the kernel as far as the noise needs, and finds the likeliest noise. Call it within `withScratch`. */
export function factorise(sample: Sample, lengthScale: number, guessedRatio: number): Factorised {
  const kernel = new LowRankKernel(sample, gammaOf(lengthScale), MOST_RANK);
  const square = columnProducts(sample.target, 1, sample.target)[0]!;
  for (let guess = guessedRatio; ;) {
    kernel.extendTo(Math.min(REMAINDER_SHARE * guess, 1));
    const rank = kernel.pivots.length;
    const products = gram(kernel.columns, sample.length, rank);
    const pull = columnProducts(kernel.columns, rank, sample.target);
    const reduced = withScratch(() => tridiagonalise(copyIn(products), pull));
    // At the rank limit the remainder is no small correction, and its term would pass off signal as noise.
    const remainder = kernel.exhausted ? 0 : kernel.remainder;
    const at = (logRatio: number, left: number): Evidence =>
      evidenceAt(Math.exp(logRatio), reduced, sample.rows, square, left);
    const search = { ...NOISE_RATIOS, start: Math.log(guess), step: 0.5, tolerance: 0.01, costTolerance: 1e-4 };
    const evidence = at(
      minimise((logRatio) => at(logRatio, 0).cost, search),
      remainder,
    );
    if (remainder <= 3 * REMAINDER_SHARE * evidence.noiseRatio) return { ...evidence, kernel, products, pull };
    guess = evidence.noiseRatio;
  }
}
