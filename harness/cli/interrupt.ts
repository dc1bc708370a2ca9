import { printNote } from "./print.ts";

/** Aborts on the first Ctrl-C, SIGTERM or hang-up, so that work can tidy up; a second one ends the process at once. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  const interrupt = (): void => {
    if (controller.signal.aborted) {
      printNote("mpiwan: stopped at once. Finished work is kept; `mpiwan reset` or the next run restores the link.");
      process.exit(1);
    }
    printNote("Stopping and tidying up. Press Ctrl-C again to stop at once.");
    controller.abort(new Error("Interrupted."));
  };
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(name, interrupt);
  return controller.signal;
}
