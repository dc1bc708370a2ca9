import { z } from "zod";
import { secretNameSchema } from "../host/secret.ts";

const switchSchema = z
  .strictObject({
    address: z.string().regex(/^[\w.:-]+$/, "a host name or an IP address"),
    udpPort: z.int().min(1).max(65_535).default(161),
    /** The ports that carry the link, by ifName or ifDescr. */
    ports: z.array(z.string().min(1)).min(1).max(64),
    /** SNMP v2c. */
    communityEnv: secretNameSchema.optional(),
    /** SNMP v3. */
    username: z.string().min(1).optional(),
    authProtocol: z.enum(["md5", "sha", "sha224", "sha256", "sha384", "sha512"]).default("sha"),
    authPasswordEnv: secretNameSchema.optional(),
    privProtocol: z.enum(["aes", "aes256b", "aes256r"]).default("aes"),
    privPasswordEnv: secretNameSchema.optional(),
    /** How long to wait after a cell for the switch's counters to show its packets. */
    refreshSeconds: z.number().min(0).max(300).default(15),
    timeoutSeconds: z.number().min(0.1).max(60).default(2),
  })
  .superRefine(({ communityEnv, username, authPasswordEnv, privPasswordEnv }, context) => {
    const refuse = (key: string, message: string): void => context.addIssue({ code: "custom", path: [key], message });
    if (!communityEnv && !username) {
      refuse("communityEnv", "the variable that holds the v2c community (for v3, give username instead)");
    } else if (communityEnv && (username ?? authPasswordEnv ?? privPasswordEnv)) {
      refuse("communityEnv", "left out where the keys of SNMP v3 are given");
    } else if (privPasswordEnv && !authPasswordEnv) {
      refuse("authPasswordEnv", "given too, as SNMP v3 has no privacy without authentication");
    }
  });
export type SwitchConfig = Readonly<z.infer<typeof switchSchema>>;

/** An inventory link's `switches` entry. */
export const switchesSchema = z.array(switchSchema).default([]);
