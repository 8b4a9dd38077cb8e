// One page's view of a browser, and its hold on it.
import { call, path, reason, Refusal, send } from "./api.ts";
import type { Chooser, Control, Gesture, PickedList, Scene } from "./types.ts";
import { forPeople } from "./words.ts";

interface Viewer {
  viewer: string;
  /** Seconds. */
  heartbeat: number;
  away: number;
}

/** One page is one viewer. A new one for each view would use up a browser's places as a person goes back and forth. */
let thisPage: Viewer | undefined;

interface Held {
  control: Control;
  dialog: string | null;
  chooser?: Chooser;
}

interface Line {
  frame?: string;
  scene?: Scene;
  error?: string;
}

const mostAtOnce = 100;
const retryAfter = 2000;
/** How long a press waits for a second, with which it must travel to be a double click. */
const doubleClickWithin = 280;
const pieceBytes = 510_000;
export const largestFile = 20e6;

function base64Of(blob: Blob): Promise<string> {
  return blob.arrayBuffer().then((bytes) => btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join("")));
}

export class Watch {
  /** A data URL. */
  picture = $state<string>();
  scene = $state.raw<Scene>();
  error = $state("");
  /** Set while this page has control, or waits for it. */
  held = $state.raw<Held>();
  /** The list or the file chooser that the last press opened. */
  chooser = $state.raw<Chooser>();
  /** Set once control has ended without the person's word. */
  lapsed = $state(false);
  /** Why the last thing that the person did was not taken. A toast would be behind a phone's full screen. */
  refusal = $state("");

  #route: (rest: string) => string;
  #me: Viewer | undefined;
  #tab = "";
  #stream: AbortController | undefined;
  #queue: Gesture[] = [];
  #sent: Promise<unknown> = Promise.resolve();
  #beat: number | undefined;
  #renewed: Promise<unknown> = Promise.resolve();
  #away = false;
  #left = false;
  #holdUntil = 0;
  #doubled = false;

  constructor(workspace: string, session: string) {
    this.#route = (rest) => path`workspaces/${workspace}/live` + rest + path`?session=${session}`;
  }

  get active(): boolean {
    return this.held?.control.state === "active";
  }

  get awayMinutes(): number {
    return Math.floor((this.#me?.away ?? 0) / 60);
  }

  /** Shows the browser until the signal. */
  async follow(signal: AbortSignal): Promise<void> {
    const stopped = () => signal.aborted;
    while (!stopped()) {
      const stream = (this.#stream = new AbortController());
      try {
        await this.#read(AbortSignal.any([signal, stream.signal]));
      } catch (error) {
        if (stopped() || stream.signal.aborted) continue;
        this.error = reason(error);
        await new Promise((resume) => setTimeout(resume, retryAfter));
      }
    }
  }

  async #read(signal: AbortSignal): Promise<void> {
    const { viewer } = (this.#me = thisPage ??= await call<Viewer>("GET", this.#route(""), { signal }));
    const { body } = await send("GET", this.#route("/frames") + path`&viewer=${viewer}&tab=${this.#tab}`, { signal });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = "", part = await reader?.read(); part?.value !== undefined; part = await reader?.read()) {
      const lines = (rest + part.value).split("\n");
      rest = lines.pop() ?? "";
      for (const text of lines.filter((one) => one.trim())) {
        const { frame, scene, error } = JSON.parse(text) as Line;
        if (error) throw new Error(forPeople(error));
        if (scene && !scene.tabs.some(({ id }) => id === this.#tab)) this.#tab = "";
        if (frame) this.picture = "data:image/jpeg;base64," + frame;
        [this.scene, this.error] = [scene ?? this.scene, ""];
      }
    }
  }

  /** Asks for control, and keeps it renewed. */
  async take(): Promise<void> {
    this.lapsed = false;
    this.held = await call<Held>("POST", this.#route("/control"), { body: { viewer: this.#me?.viewer } });
    // The person may have left while the server answered.
    if (this.#left) await this.handBack();
    this.#keep();
  }

  #keep(): void {
    clearTimeout(this.#beat);
    if (!this.held || this.#away) return;
    this.#beat = window.setTimeout(this.#renew, this.active ? 1000 * (this.#me?.heartbeat ?? 1) : 300);
  }

  /** They go in order, so that no heartbeat cuts short the time that a hidden page is given. */
  readonly #renew = (): void => {
    this.#renewed = this.#renewed.then(async () => {
      try {
        if (this.held) this.#note(await call<Held>("PUT", this.#route(this.#away ? "/away" : "/control"), { body: { viewer: this.#me?.viewer }, keepalive: true }));
      } catch (error) {
        if (this.held && error instanceof Refusal && (error.status === 409 || error.status === 404)) {
          this.#letGo();
          this.lapsed = true;
        }
      }
      this.#keep();
    });
  };

  /** A hidden page may not run at all, so it asks once for control to hold. */
  setAway(away: boolean): void {
    if (away === this.#away) return;
    this.#away = away;
    this.#renew();
  }

  /** Call it as the view goes. */
  leave(): void {
    this.#left = true;
    void this.handBack();
  }

  #note(held: Held): void {
    if (this.held) [this.held, this.chooser] = [held, held.chooser ?? this.chooser];
  }

  /** Sends a request after what has been done so far. */
  #inOrder<T>(method: string, route: string, body: object): Promise<T> {
    // What is done from now on must not ride with a flush that is already waiting.
    this.#queue = [];
    const answer = this.#sent.then(() => call<T>(method, this.#route(route), { body }));
    this.#sent = answer.catch(() => undefined);
    return answer;
  }

  /** Resolves once what has been done so far has arrived. */
  async settled(): Promise<void> {
    await this.#sent;
  }

  #letGo(): void {
    this.refusal = "";
    [this.held, this.chooser, this.#tab, this.#queue] = [undefined, undefined, "", []];
    clearTimeout(this.#beat);
  }

  /** Starts or stops recording, after what has been done so far. */
  async record(on: boolean): Promise<void> {
    this.#note(await this.#inOrder("PUT", "/record", { viewer: this.#me?.viewer, on }));
  }

  /** Hands back once what has been typed has arrived. */
  async finish(): Promise<void> {
    await this.#sent;
    await this.handBack();
  }

  /** If this does not reach the server, control lapses by itself. */
  async handBack(): Promise<void> {
    if (!this.held) return;
    this.#letGo();
    await send("DELETE", this.#route("/control"), { body: { viewer: this.#me?.viewer }, keepalive: true }).catch(() => undefined);
  }

  /** Gestures arrive in order. Of several moves that wait together, only the last is sent. */
  make(gesture: Gesture): void {
    if (!this.active || this.#joinsDoubleClick(gesture)) return;
    if (gesture.type === "navigate" || gesture.type === "key" || gesture.type === "up") this.refusal = "";
    if (gesture.type === "down" && gesture.clicks === 1 && !gesture.button) this.#holdUntil = performance.now() + doubleClickWithin;
    const last = this.#queue.at(-1);
    if (last?.type === "wheel" && gesture.type === "wheel") {
      Object.assign(last, { dx: (last.dx ?? 0) + (gesture.dx ?? 0), dy: (last.dy ?? 0) + (gesture.dy ?? 0) });
      return;
    }
    if (last?.type === "move" && gesture.type === "move") this.#queue.pop();
    this.#queue.push(gesture);
    const queue = this.#queue;
    this.#sent = this.#sent.then(() => this.#flush(queue));
  }

  /** Makes one gesture of two clicks, if the first has not been sent. */
  #joinsDoubleClick({ type, clicks, button }: Gesture): boolean {
    if (type === "up" && this.#doubled) {
      this.#doubled = false;
      return true;
    }
    const at = this.#queue.findLastIndex((one) => one.type === "down");
    const first = this.#queue[at];
    if (type !== "down" || clicks !== 2 || button || !first || this.#queue.slice(at + 1).some((one) => one.type !== "up" && one.type !== "move")) return false;
    this.#queue.splice(at, Infinity, { ...first, type: "double_click" });
    return (this.#doubled = true);
  }

  async #flush(queue: Gesture[]): Promise<void> {
    const wait = this.#holdUntil - performance.now();
    if (wait > 0) await new Promise((resume) => setTimeout(resume, wait));
    const events = queue.splice(0, mostAtOnce);
    if (events.length === 0 || !this.active) return;
    try {
      this.#note(await call<Held>("POST", this.#route("/input"), { body: { ...this.#aim(), events } }));
    } catch (error) {
      if (this.held && events.some(({ type }) => type !== "move")) this.refusal = reason(error);
    }
  }

  get viewer(): string {
    return this.#me?.viewer ?? "";
  }

  #aim() {
    return { viewer: this.#me?.viewer, tab: this.#tab || (this.scene?.shown ?? "") };
  }

  async paste(text: string): Promise<void> {
    await this.#inOrder("POST", "/paste", { ...this.#aim(), text });
  }

  /** Describes the list at a point. With keep, a step that reads it is recorded. */
  pick(pick: { x: number; y: number; keep?: boolean; columns?: string[]; all_pages?: boolean }): Promise<PickedList> {
    return this.#inOrder("POST", "/list", { ...this.#aim(), ...pick });
  }

  async attach({ x, y }: Chooser, file: File, order: { follows: boolean; more: boolean }): Promise<void> {
    for (let piece = 0, last = false; !last; piece++) {
      const data = await base64Of(file.slice(piece * pieceBytes, (piece + 1) * pieceBytes));
      last = (piece + 1) * pieceBytes >= file.size;
      await this.#inOrder("POST", "/file", { ...this.#aim(), x, y, name: file.name, type: file.type, data, piece, last, ...order });
    }
  }

  /** The newest tab is then shown, as it would be to an agent. */
  async changeTabs(type: "new_tab" | "close_tab"): Promise<void> {
    await this.#inOrder("POST", "/input", { ...this.#aim(), events: [{ type }] });
    this.#tab = "";
    this.#stream?.abort();
  }

  /** Only the person in control picks a tab, since that brings it to the front. */
  show(tab: string): void {
    this.#tab = tab;
    this.make({ type: "front" });
    this.#stream?.abort();
  }
}
