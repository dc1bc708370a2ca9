# The experiment of Rao et al. (2019). The paper names only 0, 93, 183 and 366 ms and no message size;
# the other RTTs and the size are our choice.
name: paper
rttMs: [0, 11, 22, 33, 45, 67, 93, 122, 150, 183, 366]
lossPercent: [0.1, 1, 10, 20]
lossDistribution: [periodic, uniform, poisson, gaussian]
messageBytes: [32768]
repeats: 10
replicates: 1
congestionControl: [cubic]
cellBudgetSeconds: 120
seed: 1
