import { z } from "zod";

/** One for each direction: first where the link's first host's packets enter, then the second's. */
export const bothWays = <Item extends z.ZodType>(item: Item) =>
  z.tuple([item, item]).refine((pair) => new Set(pair).size === 2, "two different ones, one for each direction");

export const waitsShape = (settleSeconds: number, timeoutSeconds: number) => ({
  /** How long after a change it is surely in force. */
  settleSeconds: z.number().min(0).max(120).default(settleSeconds),
  /** For one request. */
  timeoutSeconds: z.number().min(0.1).max(600).default(timeoutSeconds),
});
