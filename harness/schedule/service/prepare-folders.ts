import { chmodSync, closeSync, lchownSync, lstatSync, mkdirSync, openSync, realpathSync, statSync } from "node:fs";
import { stateFolder, type Inventory } from "../../inventory/inventory.ts";
import { tryLockFile } from "../../locks/lock-file.ts";
import { sharedFolder } from "../../locks/state-folder.ts";
import { ownUid, userName } from "../../locks/user-name.ts";
import { CALENDAR, isUnlocked } from "../calendar/calendar-lock.ts";
import { runsFolder, servicePath, SHARED } from "../spool/places.ts";
import { knownResources } from "../spool/spool.ts";

const STICKY = 0o1000;

const foreign = (folder: string, uid: number): Error =>
  new Error(`${folder} belongs to ${userName(uid)}. Check what it holds, then as root: chown ${ownUid()} ${folder}`);

/** Whoever owns a folder, or may write to one that is not sticky, can swap what is in it. */
function secureShared(folder: string): void {
  const { uid, mode } = statSync(folder);
  if (uid !== 0 && uid !== ownUid()) {
    if (ownUid() !== 0) throw foreign(folder, uid);
    lchownSync(folder, 0, -1);
  }
  if (!(mode & 0o022) || mode & STICKY) return;
  if (uid !== ownUid() && ownUid() !== 0) throw new Error(`${folder} must be sticky. As root, run: chmod +t ${folder}`);
  chmodSync(folder, mode | STICKY);
}

/** A folder that nobody else can have put a link in. */
function makePrivate(folder: string): void {
  if (mkdirSync(folder, { recursive: true })) chmodSync(folder, 0o755);
  const stats = lstatSync(folder);
  if (!stats.isDirectory()) throw new Error(`${folder} must be a folder, not a file or a link.`);
  if (stats.uid !== ownUid()) throw foreign(folder, stats.uid);
  if (stats.mode & 0o022) throw new Error(`Only the service may write to ${folder}. Run: chmod go-w ${folder}`);
}

/** Makes the service's folders, checks that no user can alter them, and keeps a second service out. */
export function prepareFolders(inventory: Inventory): Disposable {
  const state = stateFolder(inventory);
  mkdirSync(state, { recursive: true, mode: 0o755 });
  const { uid } = statSync(state);
  // Root takes over folders inside the state folder, but the state folder itself may be the real service's.
  if (uid !== 0 && uid !== ownUid()) throw foreign(state, uid);
  secureShared(realpathSync(state));
  makePrivate(servicePath(inventory));
  const lock = openSync(servicePath(inventory, "lock"), "w", 0o600);
  try {
    if (!tryLockFile(lock)) throw new Error(`Another \`mpiwan serve\` is already serving ${state}.`);
    for (const name of Object.values(SHARED)) secureShared(sharedFolder(state, name));
    makePrivate(runsFolder(inventory));
    // Whoever makes a lock's file can remove it, so the service makes them first.
    const resources = Object.keys(inventory.links).flatMap((link) => knownResources(inventory, link));
    for (const resource of [CALENDAR, ...resources]) isUnlocked(inventory, [resource]);
  } catch (error) {
    closeSync(lock);
    throw error;
  }
  return { [Symbol.dispose]: () => closeSync(lock) };
}
