import { isDevice, unsupported, type DeviceConfig, type EmulatorConfig } from "../../../drivers/emulator/drivers.ts";
import { EmulatorFault, EmulatorUnreachable } from "../../../drivers/emulator/emulator.ts";
import { InputError } from "../../records/input-error.ts";
import type { LinkRecord } from "../../records/link-record.ts";
import type { Opening } from "../survey-link.ts";
import type { OpenLink } from "./open-link.ts";
import type { ProtectedEmulator } from "./protect.ts";
import { repairIfLeft } from "./repair.ts";

export interface Chosen {
  readonly driver: string;
  readonly fallbackFor?: string;
  /** A real WAN has none. */
  readonly emulator: ProtectedEmulator | undefined;
}

type Earlier = LinkRecord["emulator"];

const changed = (link: string, was: string, is: string): InputError =>
  new InputError(
    `This run measured link ${link} with ${was}, but the inventory now has ${is}. ` +
      "A link never changes emulator within a run: put the inventory back, or start a new run with --out.",
  );

async function openFallback(opened: OpenLink, fallback: DeviceConfig, why: string, opening: Opening): Promise<Chosen> {
  const { name, emulator } = opened.link;
  for (const { id, condition } of opening.cells) {
    const reason = unsupported(fallback, condition);
    if (reason) throw new EmulatorFault(`${why} The fallback, ${fallback.driver}, can't measure ${id}: ${reason}.`);
  }
  opening.signal.throwIfAborted();
  opening.notice(`${why} Link ${name} uses its fallback, ${fallback.driver}, in place of ${emulator.driver}.`);
  return { driver: fallback.driver, fallbackFor: emulator.driver, emulator: await opened.openEmulator(fallback) };
}

async function openFirstOrFallback(opened: OpenLink, earlier: Earlier | undefined, opening: Opening): Promise<Chosen> {
  const { name, emulator, fallback } = opened.link;
  // If the one that is not used can't be repaired, the checks of the path decide.
  const tidyUnused = (config: EmulatorConfig | undefined): Promise<void> =>
    repairIfLeft(opened, config).catch((error: Error) => opening.notice(error.message));
  if (earlier?.fallbackFor) {
    if (!isDevice(fallback) || fallback.driver !== earlier.driver) {
      throw changed(name, `the fallback ${earlier.driver}`, fallback?.driver ?? "no fallback");
    }
    await tidyUnused(emulator);
    return openFallback(opened, fallback, "This run began on a fallback, and stays on it.", opening);
  }
  if (earlier && earlier.driver !== emulator.driver) throw changed(name, earlier.driver, emulator.driver);
  let first: ProtectedEmulator | undefined;
  try {
    first = await opened.openEmulator(emulator);
  } catch (error) {
    if (!(error instanceof EmulatorUnreachable) || !isDevice(fallback)) throw error;
    if (!earlier) return openFallback(opened, fallback, error.message, opening);
    throw new EmulatorUnreachable(
      `${error.message} This run began on ${emulator.driver}, so it can't go on with the fallback. ` +
        "Resume it when the emulator is back, or start a new run with --out.",
    );
  }
  await tidyUnused(fallback);
  return { driver: emulator.driver, emulator: first };
}

/** Opens the link's emulator, or its fallback if that can't be reached. A resumed run gets the one that it began on. */
export async function chooseEmulator(opened: OpenLink, opening: Opening): Promise<Chosen> {
  const { name } = opened.link;
  const earlier = opening.earlier.findLast(({ link }) => link === name)?.emulator;
  const chosen = await openFirstOrFallback(opened, earlier, opening);
  if (!chosen.emulator) return chosen;
  const was = earlier?.facts["device"];
  const is = was && (await chosen.emulator.describe())["device"];
  if (was !== is) throw changed(name, was!, is!);

  const findings = await chosen.emulator.findings();
  const worded = (wanted: string): string[] =>
    findings.filter(({ severity }) => severity === wanted).map(({ message, fix }) => `${message} ${fix}`);
  worded("warning").forEach((warning) => opening.notice(warning));
  if (worded("fault").length === 0) return chosen;
  throw new EmulatorFault([`The emulator of link ${name} is not fit to measure with.`, ...worded("fault")].join("\n"));
}
