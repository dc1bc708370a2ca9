import { seededChance } from "../../../chance/chance.ts";
import type { Matrix } from "../../linalg/matrix.ts";
import { allocate, withScratch } from "../../linalg/simd.ts";
import { cholesky, solveCholesky } from "../../linalg/symmetric.ts";
import { drawRows } from "../../validation/folds.ts";
import type { Learner } from "../learner.ts";
import type { GprMethod } from "../method.ts";
import { fitScaling, scoreSample } from "../scaling.ts";
import { factorise, gammaOf } from "./evidence.ts";
import { chooseLengthScale } from "./length-scale.ts";
import { centresAt, type Expansion, mapKernel, predictExpansion } from "./expansion.ts";

export interface GprModel extends Expansion {
  readonly kind: "gpr";
  /** In scores, like the length scale behind `gamma`. */
  readonly signalVariance: number;
  readonly noiseVariance: number;
  readonly logLikelihood: number;
  /** Lower triangles, row after row: the Cholesky factors of the centres' kernel, and of L'L + noise ratio × I. */
  readonly priorFactor: Float64Array;
  readonly posteriorFactor: Float64Array;
}

const MOST_ROWS = 40_000;

const triangleLength = (size: number): number => (size * (size + 1)) / 2;

function packTriangle(square: Float64Array, size: number): Float64Array {
  const packed = new Float64Array(triangleLength(size));
  for (let row = 0; row < size; row++)
    packed.set(square.subarray(row * size, row * size + row + 1), triangleLength(row));
  return packed;
}

function unpackTriangle(packed: Float64Array, size: number): Float64Array {
  const square = allocate(size * size);
  for (let row = 0; row < size; row++)
    square.set(packed.subarray(triangleLength(row), triangleLength(row + 1)), row * size);
  return square;
}

/** Gaussian process regression with one length scale (Rasmussen and Williams, 2006, sections 5.4 and 8.3.4). */
export const gpr: Learner<GprMethod, GprModel> = {
  fit: (method, training) =>
    withScratch((kernels) => {
      const { rows } = training.features;
      const scaling = fitScaling(method, training);
      const chance = seededChance(training.seed, "gpr");
      const draw = (count: number) => scoreSample(scaling, training, drawRows(rows, count, chance));
      const sample = draw(MOST_ROWS);
      const { lengthScale, noiseRatio } = chooseLengthScale(sample, draw, method.leastLengthScale);
      // The search could leave out more of the kernel than the predictions should.
      const fitted = factorise(sample, lengthScale, noiseRatio / 10);
      const { pivots } = fitted.kernel;
      const prior = fitted.kernel.pivotFactor();
      const posterior = cholesky(fitted.products, pivots.length, fitted.noiseRatio);
      const weights = solveCholesky(posterior, fitted.pull);
      kernels.solveUpper(prior.byteOffset, pivots.length, weights.byteOffset);
      return {
        kind: "gpr",
        scaling,
        gamma: gammaOf(lengthScale),
        bias: 0,
        ...centresAt(sample, pivots, weights),
        signalVariance: fitted.signalVariance,
        noiseVariance: fitted.signalVariance * fitted.noiseRatio,
        logLikelihood: -fitted.cost,
        priorFactor: packTriangle(prior, pivots.length),
        posteriorFactor: packTriangle(posterior, pivots.length),
      };
    }),
  predict: predictExpansion,
};

/** The predictive variance of a new observation at each row, noise included, in the target's units squared. */
export function predictVariance(model: GprModel, features: Matrix): Float64Array {
  return withScratch((kernels) => {
    const rank = Math.floor(Math.sqrt(2 * model.priorFactor.length));
    const prior = unpackTriangle(model.priorFactor, rank);
    const posterior = unpackTriangle(model.posteriorFactor, rank);
    return mapKernel(model, features, ({ byteOffset: kernel }) => {
      kernels.solveLower(prior.byteOffset, rank, kernel, rank);
      const unexplained = Math.max(1 - kernels.dot(kernel, kernel, rank), 0);
      kernels.solveLower(posterior.byteOffset, rank, kernel, rank);
      const variance =
        model.signalVariance * unexplained + model.noiseVariance * (1 + kernels.dot(kernel, kernel, rank));
      return variance * model.scaling.target.spread ** 2;
    });
  });
}
