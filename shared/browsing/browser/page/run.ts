// Runs a caller's script without holding a command open while it waits: that
// would block the browser, and Chrome would run the script again if the page went.
import { kept, line, pause } from "./dom.ts";
import { toJSON } from "./json.ts";
import { watch } from "./watch.ts";

interface Outcome {
  state: "returned" | "threw" | "not_json" | "too_large" | "pending" | "lost";
  json?: string;
  message?: string;
}

interface Run {
  id: string;
  outcome: Outcome;
  settled: Promise<unknown>;
}

export async function startRun(script: () => Promise<unknown>, id: string, watched: boolean, most: number): Promise<Outcome> {
  if (watched) watch();
  const run: Run = { id, outcome: { state: "pending" }, settled: Promise.resolve() };
  run.settled = script().then(
    (value) => (run.outcome = returned(value, most)),
    (error: unknown) => (run.outcome = { state: "threw", message: messageOf(error) }),
  );
  kept<{ run: Run }>("run").run = run;
  // Long enough for a script that waits for nothing, and over before the page can go.
  for (let tick = 0; tick < 8; tick++) await Promise.resolve();
  return run.outcome;
}

export async function awaitRun(id: string): Promise<Outcome> {
  const { run } = kept<{ run: Run }>("run");
  if (run?.id !== id) return { state: "lost" };
  await Promise.race([run.settled, pause(200)]);
  return run.outcome;
}

function returned(value: unknown, most: number): Outcome {
  try {
    const json = toJSON(value);
    return new Blob([json]).size > most ? { state: "too_large" } : { state: "returned", json };
  } catch (error) {
    return { state: "not_json", message: messageOf(error) };
  }
}

function messageOf(error: unknown): string {
  const text = String(error);
  return line((text === "[object Object]" ? JSON.stringify(error) : text).split("\n", 1).join(""), 500);
}
