import { z } from "zod";

/** What a host was when it measured. */
export const hostFactsSchema = z.object({
  name: z.string(),
  hostname: z.string(),
  kernel: z.string(),
  /** The MPI stack and its version; timings belong to it. */
  mpi: z.string(),
  dataInterface: z.string(),
  dataAddress: z.string(),
  mtu: z.number(),
  offloads: z.record(z.string(), z.boolean()),
  /** net.ipv4 settings, `tcp_congestion_control` among them. */
  tcp: z.record(z.string(), z.string()),
});
export type HostFacts = Readonly<z.infer<typeof hostFactsSchema>>;
