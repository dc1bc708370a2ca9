# The paper's experiment with fewer RTTs and a shorter budget, so that it takes under a minute on 2 cores.
name: demo
rttMs: [0, 22, 45, 93, 183, 366]
lossPercent: [0.1, 1, 10, 20]
lossDistribution: [periodic, uniform, poisson, gaussian]
messageBytes: 32768
repeats: 10
congestionControl: cubic
cellBudgetSeconds: 30
seed: 1
