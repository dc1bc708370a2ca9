// The one line that a host's login shell parses. It means the same in sh, bash, zsh, csh and fish.
import { quote } from "./quote.ts";

/** Tells a setup line's failure from a login's. */
export const LOGGED_IN = "mpiwan: logged in";

/** Also gives the shells that have no `$status` a harmless one. */
const GREET = `sh -c 'echo ${LOGGED_IN} >&2; case $SHELL in *csh|*fish|*zsh) exit 1;; esac' && eval status=0`;
/** csh's `module` is an alias that ends in a semicolon, which hides its failure from `&&`. */
const SH_UNLESS_FAILED = `exec sh -c 'test "$0" = 0 && exec sh' $status`;

const andThen = (setup: string, command: string): string => `${setup.replace(/[\s;]+$/, "")} && ${command}`;

/** Ends in a POSIX shell that reads its script from standard input. */
export function loginLine(setup: string | undefined, setupComesLater: boolean): string {
  if (!setup) return "exec sh";
  return `${GREET}; ${setupComesLater ? "exec sh" : andThen(setup, SH_UNLESS_FAILED)}`;
}

/** A script that runs another after /etc/profile, the user's profile and the setup line. */
export const afterProfile = (setup: string, script: string): string =>
  `exec ${quote("bash", "-lc", andThen(setup, `exec ${quote("sh", "-c", script)}`))}\n`;
