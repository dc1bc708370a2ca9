import type { Reply } from "zeromq";
import { InputError } from "../../records/input-error.ts";

/** The alphabet of ZeroMQ RFC 32. */
const Z85 = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";
const KEY_LENGTH = 40;

export interface KeyPair {
  readonly publicKey: string;
  readonly secretKey: string;
}

export const newKeyPair = async (): Promise<KeyPair> => (await import("zeromq")).curveKeyPair();

/** The CURVE keys in an environment variable. No message shows them. */
export function keysIn(variable: string): [string, ...string[]] {
  const keys = process.env[variable]?.trim().split(/\s+/) ?? [""];
  if (keys.every((key) => key.length === KEY_LENGTH && key.split("").every((letter) => Z85.includes(letter)))) {
    return keys as [string, ...string[]];
  }
  throw new InputError(
    `The environment variable ${variable} must hold a CURVE key of ${KEY_LENGTH} characters, but it ` +
      `${keys[0] ? "holds something else" : "is not set"}. \`mpiwan serve --new-keys\` makes a pair.`,
  );
}

/** Each four bytes are five digits in base 85. */
function asZ85(bytes: Buffer): string {
  const digit = (at: number): string =>
    Z85[Math.floor(bytes.readUInt32BE(4 * Math.floor(at / 5)) / 85 ** (4 - (at % 5))) % 85]!;
  return Array.from({ length: (bytes.length / 4) * 5 }, (_, at) => digit(at)).join("");
}

/** CURVE alone lets in whoever knows the server's public key, so this answers ZeroMQ's ZAP requests (RFC 27). */
export async function admitOnly(clientKeys: readonly string[], handler: Reply): Promise<void> {
  for await (const [version, requestId, , , , mechanism, key] of handler) {
    const known = String(mechanism) === "CURVE" && clientKeys.includes(asZ85(key!));
    await handler.send([version!, requestId!, known ? "200" : "400", known ? "OK" : "Unknown key", "", ""]);
  }
}
