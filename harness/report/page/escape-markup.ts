/** Makes text safe in HTML and SVG, in an element or a quoted attribute. XML forbids most control characters. */
export const escapeMarkup = (text: string): string =>
  text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`).replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");
