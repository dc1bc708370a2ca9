import { z } from "zod";

/** The inventory's `service` entry, which `mpiwan serve` reads. */
export const serviceSchema = z.strictObject({});
