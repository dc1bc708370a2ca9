/** A file system in memory that only the testbed's processes have mounted. */
export const PRIVATE_FOLDER = "/run/mpiwan";
export const HOST_KEY = `${PRIVATE_FOLDER}/host-key`;
export const USER_KEY = `${PRIVATE_FOLDER}/user-key`;

export const DATA_INTERFACE = "wan";
export const CONTROL_INTERFACE = "mgmt";

export const ENDS = [0, 1] as const;
export type End = (typeof ENDS)[number];

/** Also the name of its network namespace. */
export const hostName = (pair: number, end: End): string => `local${pair}${"ab"[end]}`;
export const sshSocket = (pair: number, end: End): string => `${PRIVATE_FOLDER}/${hostName(pair, end)}.sock`;

// No pair can reach another, so all have the same addresses.
export const dataAddress = (end: End): string => `10.77.0.${end + 1}`;
export const controlAddress = (end: End): string => `10.77.1.${end + 1}`;

export const READY = "ready";
