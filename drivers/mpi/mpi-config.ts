import { z } from "zod";

const interfaceName = z.string().regex(/^\w[\w.:-]{0,14}$/, "a network interface's name, such as eth2");

/** Where an inventory's host carries MPI's traffic. */
export const hostNetworkShape = {
  /** The interface on the impaired path. A middle box has none. */
  dataInterface: interfaceName.optional(),
  /** The interface for MPI's control traffic; by default, any but the data interface. */
  controlInterface: interfaceName.optional(),
};

/** An inventory link's `mpi` entry. */
export const mpiSchema = z.strictObject({
  launcher: z.enum(["auto", "openmpi"]).default("auto"),
});
export type MpiConfig = Readonly<z.infer<typeof mpiSchema>>;
