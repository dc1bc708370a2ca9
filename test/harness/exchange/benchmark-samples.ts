// Made-up times in the tools' layouts.
export const IMB = `#    Intel(R) MPI Benchmarks 2021.7, MPI-1 part
# PingPong
#---------------------------------------------------
# Benchmarking PingPong
# #processes = 2
#---------------------------------------------------
       #bytes #repetitions      t[usec]   Mbytes/sec
            0          200     46510.25         0.00
         1024          200     46533.50         0.02
        65536 time-out.; Time limit (secs_per_sample * msg_sizes_list_len) is over

# Benchmarking PingPing
# #processes = 2
       #bytes #repetitions      t[usec]   Mbytes/sec
            0          200     11111.11         0.00

# Benchmarking Sendrecv
# #processes = 2
# ( 2 additional processes waiting in MPI_Barrier)
       #bytes #repetitions  t_min[usec]  t_max[usec]  t_avg[usec]   Mbytes/sec
            8          150     46400.00     46800.00     46600.00         0.00

# Benchmarking Sendrecv
# #processes = 4
       #bytes #repetitions  t_min[usec]  t_max[usec]  t_avg[usec]   Mbytes/sec
            8          150     22222.22     22222.22     22222.22         0.00
# All processes entering MPI_Finalize
`;

export const OSU = `job 17 started
# OSU MPI Latency Test v7.5
# Datatype: MPI_CHAR.
# Size       Avg Latency(us)
1                    5501.20
2                    5502.75
2 more processes have sent help message
# OSU MPI Bandwidth Test v7.5
# Size      Bandwidth (MB/s)
1                       0.01
`;
