import type { HostFacts } from "../../drivers/mpi/host-facts.ts";
import type { Campaign } from "../records/campaign.ts";
import type { LinkRecord } from "../records/link-record.ts";
import type { CellRow } from "../store/cell-rows.ts";
import type { Run } from "../store/read-run.ts";
import { ascending, formatBytes, span, stated } from "./wording.ts";

type Fact = readonly [name: string, value: string | number | undefined];

function campaignFacts(campaign: Campaign | undefined): Fact[] {
  const text = (value: unknown): string =>
    Array.isArray(value) ? value.join(", ") : typeof value === "string" ? value : JSON.stringify(value);
  return Object.entries(campaign ?? {})
    .filter(([key]) => key !== "name")
    .map(([key, value]) => [`campaign: ${key}`, text(value)]);
}

function hostFacts({ hostname, kernel, mpi, dataInterface, mtu, offloads, tcp }: HostFacts): Fact[] {
  const on = Object.keys(offloads).filter((name) => offloads[name]);
  return [
    ["host names", hostname],
    ["kernel", kernel],
    ["MPI", mpi],
    ["data interface", dataInterface],
    ["MTU", mtu],
    ["offloads on", on.join(", ") || "none"],
    ...Object.entries(tcp).map(([name, value]): Fact => [`sysctl: ${name}`, value]),
  ];
}

function linkFacts({ link, emulator, lanes, baseRttMs, hosts, mpiwanVersion, nodeVersion }: LinkRecord): Fact[] {
  return [
    ["link", link],
    ["emulator", emulator.driver],
    ["emulator stood in for", emulator.fallbackFor],
    ...Object.entries(emulator.facts).map(([name, value]): Fact => [`emulator: ${name}`, value]),
    ["lanes", lanes],
    ["path's own RTT (ms)", baseRttMs.toFixed(1)],
    ["mpiwan", mpiwanVersion],
    ["Node", nodeVersion],
    ...hosts.flatMap(hostFacts),
  ];
}

/** What a run was measured with, by name. A fact that differs among its links or hosts lists each value. */
export function provenanceOf({ manifest, attempts }: Run, cells: readonly CellRow[]): Map<string, string> {
  const times = attempts.map(({ startedAt }) => Date.parse(startedAt)).filter(Number.isFinite);
  const minute = (time: number): string => `${new Date(time).toISOString().slice(0, 16).replace("T", " ")} UTC`;
  const readings = attempts.flatMap(({ observation }) => ("reading" in observation ? [observation.reading] : []));
  const facts: Fact[] = [
    ["name", manifest.name],
    ["origin", manifest.source === undefined ? manifest.origin : `${manifest.origin} (${manifest.source})`],
    ["measured", times.length > 0 && manifest.links.length > 0 ? span(times, minute) : undefined],
    ["congestion control", stated(cells.map((cell) => cell.congestion_control)).join(", ") || undefined],
    ["TCP metrics cache", stated(readings.map(({ tcpMetrics }) => tcpMetrics)).join(", ") || undefined],
    ...manifest.links.flatMap(linkFacts),
    ...campaignFacts(manifest.campaign),
  ];
  const values = new Map<string, Set<string>>();
  for (const [name, value] of facts) {
    if (value !== undefined) values.set(name, (values.get(name) ?? new Set<string>()).add(String(value)));
  }
  return new Map([...values].map(([name, each]) => [name, [...each].join("; ")]));
}

/** The line that every figure carries: emulator, message size, MPI and congestion control. */
export function figureNote({ manifest: { links, source } }: Run, cells: readonly CellRow[]): string {
  const emulators = stated(
    links.map(({ emulator: { driver, facts } }) => (facts["kind"] ? `${driver} (${facts["kind"]})` : driver)),
  );
  const sizes = ascending(cells.map((cell) => cell.message_bytes));
  const size = sizes.length > 3 ? span(sizes, formatBytes) : sizes.map(formatBytes).join(", ");
  return [
    `Emulator: ${emulators.join(", ") || `not recorded, imported from ${source}`}`,
    `Message size: ${size || "not recorded"}`,
    stated(links.flatMap(({ hosts }) => hosts.map(({ mpi }) => mpi))).join(", "),
    stated(cells.map((cell) => cell.congestion_control?.toUpperCase())).join(", "),
  ]
    .filter(Boolean)
    .join(" · ");
}
