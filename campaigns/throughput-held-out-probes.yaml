# What `estimate` sees of the links of throughput-held-out: the same seed and axes give the same conditions.
name: throughput-held-out-probes
workload: site-pair
sample: 60
rttMs: { from: 5, to: 366, scale: log }
lossPercent: { from: 0.01, to: 10, scale: log }
lossDistribution: poisson
rateMbps: { from: 3, to: 100, scale: log }
congestionControl: [cubic, bbr]
cellBudgetSeconds: 15
seed: 4
