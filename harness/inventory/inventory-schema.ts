import { isAbsolute } from "node:path";
import { z } from "zod";
import { emulatorSchema } from "../../drivers/emulator/drivers.ts";
import { hostAccessShape } from "../../drivers/host/host-config.ts";
import { hostNetworkShape, mpiSchema } from "../../drivers/mpi/mpi-config.ts";
import { serviceSchema } from "./service-config.ts";

const nameSchema = z.string().regex(/^\w[\w.-]{0,63}$/, "a name of letters, digits, dots and dashes");

const hostSchema = z.strictObject({ ...hostAccessShape, ...hostNetworkShape });
export type HostConfig = Readonly<z.infer<typeof hostSchema>>;

const linkSchema = z.strictObject({
  between: z.tuple([nameSchema, nameSchema]).optional(),
  emulator: emulatorSchema,
  fallback: emulatorSchema.optional(),
  mpi: mpiSchema.prefault({}),
});
export type LinkConfig = Readonly<z.infer<typeof linkSchema>>;

export const inventorySchema = z
  .strictObject({
    stateDir: z.string().refine(isAbsolute, "an absolute path, so that all users meet there").optional(),
    hosts: z.record(nameSchema, hostSchema).default({}),
    links: z.record(nameSchema, linkSchema).default({}),
    service: serviceSchema.prefault({}),
  })
  .superRefine(({ stateDir, hosts, links }, context) => {
    const refuse = (path: PropertyKey[], message: string): void => context.addIssue({ code: "custom", path, message });
    for (const [name, { between, emulator }] of Object.entries(links)) {
      const path = ["links", name, "between"];
      if (emulator.driver === "local") {
        if (between) refuse(path, "left out, as the local testbed makes its own hosts");
        continue;
      }
      if (!stateDir) refuse(["stateDir"], `the folder for the locks of link ${name}, such as /var/lib/mpiwan`);
      if (!between || between[0] === between[1]) refuse(path, "two different hosts");
      between?.forEach((host, end) => {
        if (!Object.hasOwn(hosts, host)) refuse([...path, end], `one of the hosts (${Object.keys(hosts).join(", ")})`);
        else if (!hosts[host]!.dataInterface) refuse(["hosts", host, "dataInterface"], `its interface on link ${name}`);
      });
    }
  });
