# Transfers that no model learns from. throughput-held-out-probes has the same conditions, for `estimate`.
name: throughput-held-out
workload: bulk
sample: 60
rttMs: { from: 5, to: 366, scale: log }
lossPercent: { from: 0.01, to: 10, scale: log }
lossDistribution: poisson
rateMbps: { from: 3, to: 100, scale: log }
congestionControl: [cubic, bbr]
replicates: 2
cellBudgetSeconds: 15
seed: 4
