import type { LiveEvent } from "../../schedule/events/messages.ts";
import { formatTime } from "../../schedule/calendar/times.ts";
import { formatProgress } from "../show-progress.ts";
import { describeWork, formatBookings, inLine, shownTime } from "./format-bookings.ts";

/** What an event says of its booking, under the subjects that it speaks of. */
function newsOf(event: Exclude<LiveEvent, { type: "state" }>): Readonly<Record<string, string | undefined>> {
  const cells = (progress: Parameters<typeof formatProgress>[0] | undefined): string | undefined =>
    progress && progress.valid + progress.invalid > 0 ? formatProgress(progress) : undefined;
  switch (event.type) {
    case "booking": {
      const { owner, link, state, start, folder, error, progress } = event.booking;
      const due = ["waiting", "paused", "reserved"].includes(state) && Date.parse(start) > Date.now();
      const details = `${due ? `, from ${shownTime(start)}` : ""}${folder ? `, in ${folder}` : ""}`;
      const what = `${owner}'s ${describeWork(event.booking)} on ${link}`;
      return { progress: cells(progress), state: `${what}: ${state}${details}`, error };
    }
    case "notice":
      return { notice: event.message };
    case "attempt-finished": {
      const faults = event.faults.map(({ message }) => message).join("; ");
      const fault = event.valid ? undefined : `${event.cell}, attempt ${event.attempt}, is invalid: ${faults}`;
      return { fault, progress: cells(event.progress) };
    }
    default:
      return {};
  }
}

/** Turns events into lines of text. The spool and the socket tell some things twice; those are printed once. */
export function eventFormatter(): (event: LiveEvent) => string[] {
  const said = new Map<string, Map<string, string>>();
  function lines(event: Exclude<LiveEvent, { type: "state" }>): string[] {
    const before = said.get(event.id) ?? new Map<string, string>();
    said.set(event.id, before);
    if (event.type === "booking" && event.booking.ended) said.delete(event.id);
    return Object.entries(newsOf(event)).flatMap(([subject, text]) => {
      if (text === undefined || before.get(subject) === text) return [];
      before.set(subject, text);
      return `${formatTime(Date.now())}  ${inLine(event.id, 8)}  ${inLine(text, 2000)}`;
    });
  }
  return (event) => {
    if (event.type !== "state") return lines(event);
    for (const booking of event.bookings) lines({ type: "booking", id: booking.id, booking });
    return [event.bookings.length > 0 ? formatBookings(event.bookings) : "Nothing is booked or running."];
  };
}
