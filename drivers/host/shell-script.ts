// What runs on a host. A login and its `module load` can take seconds, so one POSIX shell serves command after command.
// The commands reach it on standard input: the login shell, which may be csh or fish, never parses them.
import { quote } from "./quote.ts";

/** `read` takes a byte at a time. */
const LONGEST_LINE = 4096;

/**
 * Leads the command's process group. Closing an SSH channel does not end its process, so the loop that feeds the command
 * ends the group when its own input stops. A killed loop can still take one more byte, so while it reads it holds
 * standard output open on descriptor 4, and the next command is not sent until that has closed.
 */
const GUARD = `mark=$1; shift; trap : TERM; exec 4>&1
{ while IFS= read -r line; do case $line in =*) printf %b "\${line#=}";; +*) head -c "\${line#+}";; *) break;; esac; done
  trap "" TERM; exec >/dev/null 2>&1 4>&-; kill -s TERM 0; sleep 2; kill -s KILL 0; } |
{ trap : TERM PIPE; "$@" 4>&-; echo "$mark $?" >&2; kill -s KILL 0; }`;

/**
 * Prints the mark on both streams when it is ready, and again after each command. `cat` keeps a straggler's output from
 * the next command's. Without setsid, the guard takes the shell's place and process group.
 */
export const serveCommands = (mark: string): string => `{
mark=${mark} guard=${quote(GUARD)} newline='
'; unset TMOUT; exec 3>&2 2>/dev/null
while echo "$mark." >&3; echo "$mark."; do
  while IFS= read -r line || exit 0; [ "\${line%% *}" != "$mark" ]; do :; done
  eval "set -- $line"
  command -v setsid >/dev/null || exec sh -c "$guard" sh "$@" 2>&3 3>&-
  setsid sh -c "$guard" sh "$@" 2>&3 3>&- | cat
done; exit; }
`;

/** The first line break ends whatever the last command left unread. */
export const commandMessage = (mark: string, command: readonly string[]): string =>
  `\n${mark} ${quote(...command).replaceAll("\n", `'"$newline"'`)}\n`;

export const inputMessage = (text: string): string =>
  text.length > LONGEST_LINE
    ? `+${Buffer.byteLength(text)}\n${text}`
    : `=${text.replaceAll("\\", "\\\\").replaceAll("\n", "\\n")}\n`;

export const STOP_MESSAGE = "\n";
