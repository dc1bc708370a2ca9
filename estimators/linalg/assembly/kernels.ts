// The module's exports. ../simd.ts says what each one computes.
export { gaussian, tanh, tanhSlope } from "./curves";
export { addColumns, addGramRows, addScaled, dot, multiply } from "./products";
export { reflect, solveLower, solveUpper } from "./triangles";
export { findFalling, stepAndFindRising } from "./working-set";
export { placeThresholds, sumBelow } from "./thresholds";
