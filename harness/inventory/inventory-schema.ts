import { isAbsolute } from "node:path";
import { z } from "zod";
import { emulatorSchema, isDevice } from "../../drivers/emulator/drivers.ts";
import { hostAccessShape } from "../../drivers/host/host-config.ts";
import { hostNetworkShape, mpiSchema } from "../../drivers/mpi/mpi-config.ts";
import { switchesSchema } from "../../drivers/snmp/switch-config.ts";
import { serviceSchema } from "./service-config.ts";

const nameSchema = z.string().regex(/^\w[\w.-]{0,63}$/, "a name of letters, digits, dots and dashes");

const hostSchema = z.strictObject({ ...hostAccessShape, ...hostNetworkShape });
export type HostConfig = Readonly<z.infer<typeof hostSchema>>;

const linkSchema = z.strictObject({
  between: z.tuple([nameSchema, nameSchema]).optional(),
  emulator: emulatorSchema,
  fallback: emulatorSchema.optional(),
  /** The most RTT that the bare path has. The fallback is used only if the path is within it, and loses nothing. */
  cleanRttMs: z.number().min(0).default(1),
  switches: switchesSchema,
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
    const anyHost = `one of the hosts (${Object.keys(hosts).join(", ")})`;
    for (const [name, { between, emulator, fallback }] of Object.entries(links)) {
      const path = ["links", name, "between"];
      if (fallback && !(isDevice(emulator) && isDevice(fallback))) {
        refuse(["links", name, "fallback"], "left out where either driver is local or none");
      }
      for (const [key, config] of Object.entries({ emulator, fallback })) {
        const host = config && "host" in config ? config.host : undefined;
        if (host === undefined) continue;
        if (!Object.hasOwn(hosts, host)) refuse(["links", name, key, "host"], anyHost);
        else if (config?.driver === "netem" && between?.includes(host)) {
          refuse(["links", name, key, "host"], "a middle box, not one of the link's ends");
        }
      }
      if (emulator.driver === "local") {
        if (between) refuse(path, "left out, as the local testbed makes its own hosts");
        continue;
      }
      if (!stateDir) refuse(["stateDir"], `the folder for the locks of link ${name}, such as /var/lib/mpiwan`);
      if (!between || between[0] === between[1]) refuse(path, "two different hosts");
      between?.forEach((host, end) => {
        if (!Object.hasOwn(hosts, host)) refuse([...path, end], anyHost);
        else if (!hosts[host]!.dataInterface) refuse(["hosts", host, "dataInterface"], `its interface on link ${name}`);
      });
    }
  });
