name: cubic-2
rttMs: [0, 20, 60]
lossPercent: [0.1, 1, 5]
messageBytes: [131072]
replicates: 5
congestionControl: [cubic]
cellBudgetSeconds: 60
seed: 2
