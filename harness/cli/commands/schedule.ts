import type { Command } from "commander";
import type { Booked } from "../../schedule/file-request.ts";
import { integerFrom } from "../arguments.ts";
import { globalOptions, printNote, printResult } from "../print.ts";

const TIME = '22:00, "tomorrow 22:00", "2031-03-01 22:00", ISO 8601, now or +2h; local unless it has a zone';
const PAST_IN_TABLE = 10;

interface AddOptions {
  readonly link?: string;
  readonly at?: string;
  readonly cron?: string;
  readonly window?: string;
}

interface ReserveOptions extends Pick<AddOptions, "link" | "at"> {
  readonly for: string;
  readonly note?: string;
}

async function printBooked(command: Command, booked: Booked): Promise<void> {
  const { formatBooked, SERVICE_DOWN } = await import("../schedule/format-bookings.ts");
  printResult(command, booked, formatBooked);
  booked.warnings.forEach(printNote);
  if (booked.kind === "campaign" && booked.service === "down") printNote(SERVICE_DOWN);
}

async function list(options: { past?: number; all?: boolean }, command: Command): Promise<void> {
  const [{ listBookings }, { formatBookings, SERVICE_DOWN }, { formatTimeline }] = await Promise.all([
    import("../../schedule/list-bookings.ts"),
    import("../schedule/format-bookings.ts"),
    import("../schedule/format-timeline.ts"),
  ]);
  const { inventory, json } = globalOptions(command);
  const past = options.all ? Infinity : (options.past ?? (json ? undefined : PAST_IN_TABLE));
  const schedule = listBookings({ inventory, past });
  const coming = schedule.bookings.filter(({ ended }) => !ended);
  printResult(command, schedule, ({ bookings }) => {
    if (bookings.length === 0) return "Nothing is booked.";
    return formatBookings(bookings) + (coming.length > 0 ? `\n\n${formatTimeline(coming, Date.now())}` : "");
  });
  schedule.problems.forEach(printNote);
  if (schedule.service === "down" && coming.some(({ kind }) => kind === "campaign")) printNote(SERVICE_DOWN);
}

export function declare(program: Command): void {
  const schedule = program.command("schedule").description("book campaigns and time on a shared testbed");

  schedule
    .command("add")
    .description("book a campaign for `serve` to run; by default in the first free slot")
    .argument("<campaign>", "a campaign file, or a shipped one such as paper")
    .option("--link <name>", "the link to measure on")
    .option("--at <time>", `start at ${TIME}`)
    .option("--cron <expression>", 'run at these local times until cancelled, such as "0 2 * * 1-5"')
    .option("--window <HH:MM-HH:MM>", "measure only between these local times of day")
    .action(async (campaign: string, options: AddOptions, command: Command) => {
      const { addBooking } = await import("../../schedule/add-booking.ts");
      await printBooked(
        command,
        await addBooking(campaign, { ...options, inventory: globalOptions(command).inventory }),
      );
    });

  schedule
    .command("reserve")
    .description("book a link for work by hand, manual runs included")
    .option("--link <name>", "the link to reserve")
    .option("--at <time>", `start at ${TIME} (default: now)`)
    .requiredOption("--for <duration>", "such as 45min, 1h30m or 2d")
    .option("--note <text>", "what it is for")
    .action(async ({ for: duration, ...options }: ReserveOptions, command: Command) => {
      const { reserveLink } = await import("../../schedule/reserve-link.ts");
      await printBooked(
        command,
        await reserveLink({ ...options, duration, inventory: globalOptions(command).inventory }),
      );
    });

  schedule
    .command("list")
    .description("show who has what and when")
    .option(
      "--past <count>",
      `bookings that have ended to show (default: ${PAST_IN_TABLE}; 100 in JSON)`,
      integerFrom(0),
    )
    .option("--all", "show every booking that has ended")
    .action(list);

  schedule
    .command("cancel")
    .description("free a booking's time; a running campaign is stopped and its link restored")
    .argument("<id>", "as `schedule list` shows it")
    .action(async (id: string, _options: unknown, command: Command) => {
      const { cancelBooking } = await import("../../schedule/cancel-booking.ts");
      const cancelled = await cancelBooking(id, { inventory: globalOptions(command).inventory });
      printResult(command, cancelled, ({ state, folder, error }) =>
        [`Booking ${cancelled.id} is ${state}.`, folder && `Its finished cells are in ${folder}.`, error]
          .filter(Boolean)
          .join(" "),
      );
    });
}
