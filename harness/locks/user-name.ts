import { userInfo } from "node:os";

const names = new Map<number, string>();

/** Windows has no user ids, and gives every file the owner 0. */
export const ownUid = (): number => process.getuid?.() ?? 0;

function lookUp(uid: number): string | undefined {
  try {
    if (uid === ownUid()) return userInfo().username;
    const { spawnSync } = process.getBuiltinModule("node:child_process");
    // Through getent, because a cluster's users are in LDAP and not in /etc/passwd.
    return spawnSync("getent", ["passwd", String(uid)], { encoding: "utf8", timeout: 2000 }).stdout.split(":")[0];
  } catch {
    return undefined;
  }
}

/** A user's login name; one without, as in a container, is known by number. */
export function userName(uid = ownUid()): string {
  if (!names.has(uid)) names.set(uid, lookUp(uid) || `uid ${uid}`);
  return names.get(uid)!;
}
