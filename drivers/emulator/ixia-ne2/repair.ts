import { z } from "zod";
import { DIRECTIONS } from "../condition.ts";
import type { Leftover } from "../device.ts";
import type { IxiaNe2Config } from "./config.ts";
import { delayPart, dropPart, holds, ownedSchema, PARTS, weights, type Owned } from "./port.ts";

const savedSchema = z.record(z.string(), ownedSchema);

export interface Repair {
  readonly wanted: Partial<Owned>;
  readonly notes: readonly string[];
}

/** What to send to one port. Only a setting that is still as the killed run left it is touched. */
export function planRepair(number: number, present: Owned, leftover: Leftover, config: IxiaNe2Config): Repair {
  const found = savedSchema.safeParse(leftover.found).data?.[number];
  if (!found) return { wanted: {}, notes: [`The record has no valid settings for port ${number}.`] };
  const left = {
    ethernetDelay: leftover.delays.map(delayPart),
    packetDrop: leftover.losses.flatMap((loss) =>
      loss?.distribution === "bursty" ? [] : DIRECTIONS.map((way) => dropPart(loss ?? undefined, way, config)),
    ),
  };
  const notes: string[] = [];
  const wanted = PARTS.flatMap((part) => {
    if (holds(present[part], found[part])) return [];
    const setting = `Port ${number}'s ${part}`;
    if (!left[part].some((each) => holds(present[part], each))) {
      notes.push(`${setting} has been changed since, and stays as it is.`);
      return [];
    }
    if (leftover.trusted || weights(found)[part] <= weights(present)[part]) return [[part, found[part]]];
    notes.push(`${setting} is off: another user's record can't raise it to ${JSON.stringify(found[part])}.`);
    return [[part, { enabled: false }]];
  });
  return { wanted: Object.fromEntries(wanted) as Partial<Owned>, notes };
}
