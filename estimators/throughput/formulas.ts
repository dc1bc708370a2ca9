/** What the formulas know of a connection. */
export interface FormulaInputs {
  readonly rttSeconds: number;
  readonly lossFraction: number;
  /** Before any back-off: PFTK's T0. */
  readonly rtoSeconds: number;
  readonly mssBytes: number;
  readonly packetsPerAck: number;
  /** Infinity where it is no limit. */
  readonly windowBytes: number;
}

/** The formulas are infinite without loss, so any less counts as this. */
const LEAST_LOSS_FRACTION = 1e-6;

export const lossOf = ({ lossFraction }: Pick<FormulaInputs, "lossFraction">): number =>
  Math.max(lossFraction, LEAST_LOSS_FRACTION);

/** Mathis, Semke, Mahdavi and Ott (1997), with the constant 1.22 that El Khayat et al. use. */
export const sqrtBps = (inputs: FormulaInputs): number =>
  (1.22 * 8 * inputs.mssBytes) / (inputs.rttSeconds * Math.sqrt(lossOf(inputs)));

/** PFTK before the window caps it. */
export function lossLimitedBps(inputs: FormulaInputs): number {
  const { rttSeconds, rtoSeconds, mssBytes, packetsPerAck: b } = inputs;
  const p = lossOf(inputs);
  const avoidanceSeconds = rttSeconds * Math.sqrt((2 * b * p) / 3);
  const timeoutSeconds = rtoSeconds * Math.min(1, 3 * Math.sqrt((3 * b * p) / 8)) * p * (1 + 32 * p * p);
  return (8 * mssBytes) / (avoidanceSeconds + timeoutSeconds);
}

/** Padhye, Firoiu, Towsley and Kurose (1998), the approximate model. */
export const pftkBps = (inputs: FormulaInputs): number =>
  Math.min((8 * inputs.windowBytes) / inputs.rttSeconds, lossLimitedBps(inputs));

export const FORMULAS = { sqrt: sqrtBps, pftk: pftkBps } as const;
export type Formula = keyof typeof FORMULAS;
