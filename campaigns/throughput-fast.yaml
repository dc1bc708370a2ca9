# Faster links for the shipped models. Few lanes can carry them at once: measure with --lanes 9 on two cores.
name: throughput-fast
workload: bulk
sample: 36
rttMs: { from: 30, to: 400, scale: log }
lossPercent: [0, 0.001, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]
lossDistribution: poisson
rateMbps: { from: 100, to: 1000, scale: log }
congestionControl: [cubic, bbr, reno]
cellBudgetSeconds: 15
seed: 2
