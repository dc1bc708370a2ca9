/** The one way that arguments reach a shell. */
export const quote = (...words: readonly string[]): string =>
  words.map((word) => (/^[\w./:,+@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
