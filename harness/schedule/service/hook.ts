import { thisHost } from "../../../drivers/host/open-host.ts";
import { runCommand } from "../../../drivers/host/run-command.ts";
import type { Inventory } from "../../inventory/inventory.ts";
import type { BookingView } from "../booking-view.ts";

const HOOK_SECONDS = 60;

/** Hooks put these in mail headers and log lines. */
const oneLine = (text = ""): string => text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " ").slice(0, 1000);

/** Runs the inventory's hook in the inventory's folder. What users wrote reaches it as data, never as shell text. */
export async function runHook({ service, folder }: Inventory, booking: BookingView): Promise<void> {
  if (service.hook === undefined) return;
  const { id, name, owner, link, state, error } = booking;
  const values = { ID: id, NAME: name, OWNER: owner, LINK: link, STATE: state, RUN: booking.folder, ERROR: error };
  const variables = Object.entries(values).map(([key, value]) => `MPIWAN_${key}=${oneLine(value)}`);
  await runCommand(
    thisHost(),
    ["env", ...variables, "sh", "-c", 'cd "$1" && exec sh -c "$2"', "sh", folder, service.hook],
    {
      input: `${JSON.stringify(booking)}\n`,
      timeoutSeconds: HOOK_SECONDS,
    },
  );
}
