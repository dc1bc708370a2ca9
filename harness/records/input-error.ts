/** The user's file or argument is at fault, and nothing was written. The command line exits with 2. */
export class InputError extends Error {
  override readonly name = "InputError";
}
