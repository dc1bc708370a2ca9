import { readdirSync } from "node:fs";

// A topic is a file here that exports `run`. With no arguments, every topic runs.
const asked = process.argv.slice(2);
const topics = readdirSync(new URL(".", import.meta.url))
  .filter((file) => file.endsWith(".js") && file !== "main.js")
  .map((file) => file.slice(0, -".js".length));

for (const topic of asked.length > 0 ? asked : topics) {
  if (!topics.includes(topic)) throw new Error(`No benchmark is named ${topic}. There are: ${topics.join(", ")}.`);
  const { run } = (await import(`./${topic}.js`)) as { run?: () => Promise<void> };
  if (!run) continue;
  console.log(`\n## ${topic}\n`);
  await run();
}
