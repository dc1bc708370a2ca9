import { z } from "zod";

const interfaceName = z.string().regex(/^\w[\w.:-]{0,14}$/, "a network interface's name, such as eth2");
const nodeName = z.string().regex(/^\w[\w.-]*$/, "a Slurm node's name");

/** Where an inventory's host carries MPI's traffic. */
export const hostNetworkShape = {
  /** The interface on the impaired path. A middle box has none. */
  dataInterface: interfaceName.optional(),
  /** The interface for MPI's control traffic; by default, any but the data interface. */
  controlInterface: interfaceName.optional(),
};

/** An inventory link's `mpi` entry. */
export const mpiSchema = z.strictObject({
  /** `mpich` is for all that start with Hydra, Intel MPI among them. */
  launcher: z.enum(["auto", "openmpi", "mpich", "slurm"]).default("auto"),
  /** Slurm's names for the two hosts, where those are not their short host names. */
  nodes: z.tuple([nodeName, nodeName]).optional(),
  /** More options for srun, such as --partition=wan. */
  srunOptions: z.array(z.string().regex(/^-/, "an option with its value, such as --partition=wan")).optional(),
});
export type MpiConfig = Readonly<z.infer<typeof mpiSchema>>;
