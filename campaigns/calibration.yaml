# The training run of the site-pair model: mpiwan calibrate --out MODEL
name: calibration
workload: site-pair
sample: 360
rttMs: { from: 0, to: 400 }
# Below 0.01 % a probe sees too few drops to learn from, and the answer is the binomial's upper bound.
lossPercent: { from: 0.01, to: 25, scale: log }
lossDistribution: [periodic, uniform, poisson, gaussian]
congestionControl: [cubic, bbr, reno]
cellBudgetSeconds: 15
seed: 1
