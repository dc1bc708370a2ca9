# Bulk transfers that the shipped CUBIC, BBR and Reno models learn from.
name: throughput
workload: bulk
sample: 690
rttMs: { from: 2, to: 400, scale: log }
# A list, because a range on a log scale can't hold 0.
lossPercent: [0, 0.0003, 0.001, 0.003, 0.01, 0.02, 0.04, 0.07, 0.1, 0.2, 0.3, 0.5, 0.8, 1.2, 2, 3, 5, 7, 10, 14, 20]
lossDistribution: poisson
rateMbps: { from: 1, to: 100, scale: log }
congestionControl: [cubic, bbr, reno]
cellBudgetSeconds: 15
seed: 1
