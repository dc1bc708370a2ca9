/** Hardware drops one packet in a whole number of them. */
export const dropInterval = (percent: number): number => Math.round(100 / percent);

export const roundedLossPercent = (percent: number): number =>
  percent === 0 ? 0 : Number((100 / dropInterval(percent)).toPrecision(6));
