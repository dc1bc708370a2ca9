import { z } from "zod";

const variableSchema = z.string().regex(/^[A-Za-z_]\w*$/, "the name of an environment variable, not its value");

/** The inventory's `service` entry, which `mpiwan serve` reads. */
export const serviceSchema = z.strictObject({
  /** Where booked campaigns' runs go; by default `runs` in the state folder. */
  runsDir: z.string().min(1).optional(),
  /** A shell line run when a booked campaign has ended. */
  hook: z.string().min(1).optional(),
  retries: z.int().min(0).max(10).default(2),
  /** The wait before the first retry; it doubles for each later one. */
  retryDelaySeconds: z.number().min(0).max(86_400).default(60),
  /** Events over the network, besides those on the local socket. There is no way to have them without keys. */
  tcpEvents: z
    .strictObject({
      endpoints: z.array(z.string().regex(/^tcp:\/\/\S+:\d{1,5}$/, "an endpoint such as tcp://*:5556")).min(1),
      secretKeyEnv: variableSchema,
      /** The public keys of those who may subscribe, with spaces between them. */
      clientKeysEnv: variableSchema,
    })
    .optional(),
});
export type ServiceConfig = Readonly<z.infer<typeof serviceSchema>>;
