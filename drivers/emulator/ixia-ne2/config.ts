import { z } from "zod";
import { secretNameSchema } from "../../host/secret.ts";
import { bothWays, waitsShape } from "../config-parts.ts";

const isPlainUrl = (text: string): boolean => /^https?:\/\/[^/@?#]+\/?(api\/?)?$/i.test(text) && URL.canParse(text);

export const ixiaNe2Schema = z.strictObject({
  driver: z.literal("ixia-ne2"),
  url: z.string().refine(isPlainUrl, "an address such as https://emulator.example.org, with no login and no path"),
  ports: bothWays(z.int().min(1).max(64)),
  username: z.string().regex(/^[^:]+$/, "a name with no colon"),
  passwordEnv: secretNameSchema,
  /** Trusted in place of the usual authorities: the device's own certificate, or its issuer's. */
  caFile: z.string().optional(),
  /** What the device takes the Gaussian law's `stddev` to be; this is not public. */
  stddevUnit: z.enum(["packets", "percent"]).default("packets"),
  ignoreAlarms: z.array(z.string()).default([]),
  ...waitsShape(2, 10),
});
export type IxiaNe2Config = Readonly<z.infer<typeof ixiaNe2Schema>>;
