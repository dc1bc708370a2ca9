export const lossOf = (percent, distribution = "poisson", direction = "both") => ({
  percent,
  distribution,
  direction,
  seed: 1,
  gaussianDeviation: 0.25,
  burstPackets: 3,
});
