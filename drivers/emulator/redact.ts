/** Devices and scripts may echo what they were sent, so their words pass through here before anyone sees them. */
export const redact = (text: string, secrets: Iterable<string>): string =>
  [...secrets]
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)])
    .sort((a, b) => b.length - a.length)
    .reduce((safe, secret) => safe.replaceAll(secret, "[secret]"), text);
