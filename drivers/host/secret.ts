import { z } from "zod";

/** An inventory never holds a secret, only the name of the environment variable that does. */
export const secretNameSchema = z.string().regex(/^[A-Za-z_]\w*$/, "the name of an environment variable");

export function readSecret(variable: string, purpose: string): string {
  const secret = process.env[variable];
  if (!secret) throw new Error(`The environment variable ${variable} is not set. It must hold ${purpose}.`);
  return secret;
}
