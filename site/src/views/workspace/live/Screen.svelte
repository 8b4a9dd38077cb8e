<!-- The picture, and the pointer, wheel and keys that go to the page behind it. -->
<script lang="ts">
  import { reason } from "../../../lib/api.ts";
  import type { Watch } from "../../../lib/watch.svelte.ts";
  import Icon from "../../../ui/Icon.svelte";

  interface Props {
    watch: Watch;
    title: string;
    url: string;
    /** While set, it takes the next click in place of the page. */
    onpick?: ((at: { x: number; y: number }) => void) | undefined;
  }

  let { watch, title, url, onpick }: Props = $props();
  /** It takes the keys, since only a field gets a phone's keyboard, composed text and a paste. */
  let keys = $state<HTMLTextAreaElement>();

  let pressed: { x: number; y: number; at: number; clicks: number } | undefined;

  /** A finger that is down: where it last was, and whether it has become a swipe. */
  let finger: { x: number; y: number; swipes: boolean } | undefined;
  let stage: HTMLElement;
  let chosenZoom = $state<number>();
  let pictureWidth = $state(0);
  /** In control on a phone, a desktop's page starts large enough to read and to hit. */
  const zoom = $derived(chosenZoom ?? (watch.active && innerWidth <= 640 && pictureWidth > 2 * innerWidth ? 2 : 1));

  /** Keys then reach the page. On a touch screen that would bring up the keyboard unasked. */
  export function focus(): void {
    if (!matchMedia("(pointer: coarse)").matches) keys?.focus({ preventScroll: true });
  }

  $effect(() => {
    if (keys) focus();
  });

  // A zoomed picture shows a new page from its top left corner.
  const page = $derived(url.split("#")[0]);
  $effect(() => {
    if (page) stage.scrollTo(0, 0);
  });

  const share = (part: number, whole: number) => Math.min(Math.max(part / whole, 0), 1);

  function place(event: MouseEvent & { currentTarget: Element }) {
    const box = event.currentTarget.getBoundingClientRect();
    return { x: share(event.clientX - box.left, box.width), y: share(event.clientY - box.top, box.height) };
  }

  function press(event: PointerEvent & { currentTarget: Element }, type: "down" | "up") {
    if (!watch.active || event.button > 2 || !event.isPrimary) return;
    event.preventDefault();
    if (type === "down") event.currentTarget.setPointerCapture(event.pointerId);
    if (event.pointerType === "mouse") keys?.focus({ preventScroll: true });
    if (event.pointerType !== "touch") {
      send(event, type);
    } else if (type === "down") {
      finger = { x: event.clientX, y: event.clientY, swipes: false };
    } else {
      // Only now is a tap told from a swipe.
      if (finger?.swipes === false) for (const half of ["down", "up"] as const) send(event, half);
      finger = undefined;
    }
  }

  function send(event: PointerEvent & { currentTarget: Element }, type: "down" | "up") {
    if (onpick) {
      if (type === "up") onpick(place(event));
      return;
    }
    // A recording tells a double click and a drag from a click. Pointer events count neither.
    const moved = Math.hypot(event.clientX - (pressed?.x ?? 0), event.clientY - (pressed?.y ?? 0)) > 8;
    if (type === "down") pressed = { x: event.clientX, y: event.clientY, at: event.timeStamp, clicks: pressed && !moved && event.timeStamp - pressed.at < 400 ? pressed.clicks + 1 : 1 };
    watch.make({ type, ...place(event), button: Math.max(event.button, 0), clicks: Math.min(pressed?.clicks ?? 1, 100), dragged: type === "up" && moved });
  }

  /** A swipe moves a zoomed picture as far as that goes, and then the page. */
  function onpointermove(event: PointerEvent & { currentTarget: Element }) {
    if (!event.isPrimary) return;
    if (event.pointerType !== "touch") watch.make({ type: "move", ...place(event) });
    if (!finger) return;
    const [dx, dy] = [finger.x - event.clientX, finger.y - event.clientY];
    if (!finger.swipes && Math.hypot(dx, dy) < 8) return;
    finger = { x: event.clientX, y: event.clientY, swipes: true };
    const { scrollLeft, scrollTop } = stage;
    stage.scrollBy(dx, dy);
    if (stage.scrollLeft !== scrollLeft && Math.abs(dx) > Math.abs(dy)) return;
    if (stage.scrollTop !== scrollTop) return;
    const picture = event.currentTarget as HTMLImageElement;
    const scale = picture.naturalWidth / picture.width;
    watch.make({ type: "wheel", ...place(event), dx: zoom > 1 ? 0 : Math.round(dx * scale), dy: Math.round(dy * scale) });
  }

  function onwheel(event: WheelEvent & { currentTarget: Element }) {
    if (!watch.active) return;
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 40;
    watch.make({ type: "wheel", ...place(event), dx: Math.round(event.deltaX * pixels), dy: Math.round(event.deltaY * pixels) });
  }

  const named = /^(Enter|Tab|Escape|Backspace|Delete|Insert|Home|End|Page(Up|Down)|Arrow(Up|Down|Left|Right))$/;

  function onkeydown(event: KeyboardEvent) {
    // The browser runs on Linux, where Control does what Command does. With Alt it is AltGr, which types.
    const command = (event.ctrlKey && !event.altKey) || event.metaKey;
    const isChord = command && /^[a-uw-z0-9]$/i.test(event.key);
    if (event.isComposing || !(isChord || named.test(event.key))) return;
    event.preventDefault();
    if (event.key === "Escape" && event.shiftKey) void watch.finish();
    else watch.make({ type: "key", text: [command && "Control", event.altKey && "Alt", event.shiftKey && "Shift", event.key].filter(Boolean).join("+") });
  }

  function type(event: Event & { currentTarget: HTMLTextAreaElement }) {
    if (event instanceof InputEvent && event.isComposing) return;
    for (const letter of event.currentTarget.value) watch.make({ type: "key", text: { " ": "Space", "\n": "Enter" }[letter] ?? letter });
    event.currentTarget.value = "";
  }

  function onpaste(event: ClipboardEvent) {
    event.preventDefault();
    watch.paste(event.clipboardData?.getData("text/plain") ?? "").catch((error: unknown) => {
      watch.refusal = reason(error);
    });
  }

  const spareKeys = { Tab: "Tab", ArrowLeft: "←", ArrowUp: "↑", ArrowDown: "↓", ArrowRight: "→", Backspace: "⌫", Enter: "↵" };
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (so that the keyboard can scroll it) -->
<div class={["stage", { zoomed: zoom > 1 }]} role="group" aria-label="The page" tabindex={zoom > 1 ? 0 : undefined} style:--zoom={zoom} bind:this={stage}>
  {#if watch.picture}
    <img
      id="screen"
      class={{ active: watch.active, picking: onpick }}
      src={watch.picture}
      alt="The page {title}"
      draggable="false"
      bind:naturalWidth={pictureWidth}
      onpointerdown={(event) => { press(event, "down"); }}
      onpointerup={(event) => { press(event, "up"); }}
      {onpointermove}
      onpointercancel={() => (finger = undefined)}
      oncontextmenu={(event) => { if (watch.active) event.preventDefault(); }}
      {onwheel}
    />
  {:else}
    <p class="quiet" role="status">Waiting for a picture</p>
  {/if}
</div>
{#if watch.active}
  <div class="foot row single">
    <textarea
      id="keys"
      class="grow"
      rows="1"
      aria-label="Type into the page. Shift and Escape hands control back."
      placeholder="Type into the page"
      autocomplete="off"
      autocapitalize="off"
      spellcheck="false"
      bind:this={keys}
      oninput={type}
      oncompositionend={type}
      {onkeydown}
      {onpaste}
    ></textarea>
    <small class="wide-only">Shift+Esc hands back. Passwords are hidden from the agent.</small>
    <button id="zoom" type="button" title="Zoom" aria-pressed={zoom > 1} onclick={() => (chosenZoom = (zoom % 3) + 1)}><Icon name="zoom" label="Zoom" />{zoom}×</button>
  </div>
  <div id="spareKeys" class="row single" role="group" aria-label="Keys">
    {#each Object.entries(spareKeys) as [text, label] (text)}
      <!-- The phone's keyboard stays up as long as its field keeps the focus. -->
      <button type="button" aria-label={text.replace("Arrow", "Arrow ")} onmousedown={(event) => { event.preventDefault(); }} onclick={() => { watch.make({ type: "key", text }); }}>{label}</button>
    {/each}
  </div>
{/if}

<style>
  .stage { display: flex; flex: 1; align-items: center; justify-content: center; min-height: 200px; background: var(--field); }
  img { max-width: 100%; max-height: max(320px, 100dvh - 360px); user-select: none; }
  img.active { cursor: default; touch-action: pinch-zoom; -webkit-touch-callout: none; }
  img.picking { outline: 3px dashed var(--accent); outline-offset: -3px; cursor: crosshair; }
  .zoomed { align-items: safe center; justify-content: start; max-height: max(320px, 100dvh - 360px); overflow: auto; }
  .zoomed img { flex: none; width: calc(100% * var(--zoom)); max-width: none; max-height: none; }
  #spareKeys { display: none; gap: 4px; padding: 0 10px 8px; }
  #spareKeys button { flex: 1; padding: 0; }
  @media (pointer: coarse), (max-width: 640px) {
    #spareKeys { display: flex; }
  }
  .foot { padding: 8px 10px; }
  textarea { padding-block: calc(var(--control) / 2 - 0.8em); resize: none; }
  @media (max-width: 640px) {
    img, .zoomed { max-height: 100%; }
    .stage { min-height: 120px; }
  }
</style>
