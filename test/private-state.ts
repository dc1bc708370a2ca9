import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Keeps the tests' bookings and learnt durations out of the user's own state folder. */
export default function setUp() {
  const folder = mkdtempSync(join(tmpdir(), "mpiwan-state-"));
  process.env.XDG_STATE_HOME = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
