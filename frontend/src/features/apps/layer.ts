import { currentTheme, darkSystem, hostContext } from "./context";
import { keepInTabOrder } from "./tabOrder";

let allowed = false;

/** Narrows the page's own policy to the one origin, so that a frame cannot go to another port. */
function allowFramesOnlyFrom(address: string) {
  if (allowed) return;
  allowed = true;
  const policy = document.createElement("meta");
  policy.httpEquiv = "Content-Security-Policy";
  policy.content = `frame-src ${new URL(address).origin}`;
  document.head.append(policy);
}

/**
 * An app's frame, laid over the element that holds its place. A frame reloads when it is moved and
 * dies when it is unmounted, so only outside React can it fill the window or outlast its tab.
 */
export class Layer {
  readonly frame = document.createElement("iframe");
  private readonly box = document.createElement("div");
  private readonly sizes = new ResizeObserver(() => this.fit());
  private readonly themes = new MutationObserver(() => this.fit());
  private readonly listening = new AbortController();
  private place?: HTMLElement;
  private fullscreen = false;

  constructor(
    title: string,
    private readonly onContext: (context: string) => void,
  ) {
    // Never more: with allow-same-origin, WebKit would give it our bindings.
    this.frame.sandbox.add("allow-scripts", "allow-forms");
    this.frame.title = title;
    this.frame.className = "block min-h-full w-full";
    this.box.className = "fixed z-30 overflow-y-auto bg-canvas";
    this.box.append(this.frame);
    this.box.hidden = true;

    const { signal } = this.listening;
    this.themes.observe(document.documentElement, { attributeFilter: ["data-theme"] });
    darkSystem.addEventListener("change", () => this.fit(), { signal });
    addEventListener("resize", () => this.fit(), { signal });
    addEventListener("scroll", () => this.scroller() && this.position(), { signal, capture: true });
    keepInTabOrder(this.frame, () => this.place, signal);
    // A frame would swallow the rest of a drag that began on a divider. A native menu keeps the
    // release of the button to itself, so a move also counts.
    for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"] as const) {
      const inert = ({ buttons }: PointerEvent) =>
        this.frame.classList.toggle("pointer-events-none", buttons !== 0);
      addEventListener(type, inert, { signal, capture: true });
    }
  }

  load(address: string) {
    allowFramesOnlyFrom(address);
    this.frame.src = address;
    document.body.append(this.box);
  }

  /** With no place, the frame is hidden and keeps running. */
  cover(place: HTMLElement | undefined, fullscreen = false) {
    this.place = place;
    this.fullscreen = fullscreen;
    this.sizes.disconnect();
    // Out of the keyboard's reach.
    document.getElementById("root")?.classList.toggle("invisible", fullscreen);
    // What grows above the place moves it.
    const scroller = this.scroller();
    for (const element of [place, scroller, scroller?.firstElementChild])
      if (element) this.sizes.observe(element);
    this.fit();
  }

  setHeight(height: number) {
    this.frame.style.height = this.fullscreen || height === 0 ? "100%" : `${height}px`;
  }

  remove() {
    this.listening.abort();
    this.sizes.disconnect();
    this.themes.disconnect();
    this.box.remove();
  }

  /** What the place scrolls in, as it does in a chat. The frame must not be seen outside of that. */
  private scroller() {
    return this.place?.closest("[data-scrolls-apps]");
  }

  private position() {
    const { left = 0, top = 0, width = 0, height = 0 } = this.place?.getBoundingClientRect() ?? {};
    const clip = this.scroller()?.getBoundingClientRect();
    this.box.hidden = width === 0;
    if (width === 0) return undefined;
    Object.assign(this.box.style, {
      left: `${left}px`,
      top: `${top}px`,
      width: `${width}px`,
      height: `${height}px`,
      clipPath: clip ? `inset(${clip.top - top}px 0 ${top + height - clip.bottom}px)` : "",
    });
    return { width, height };
  }

  private fit() {
    const size = this.position();
    if (!size) return;
    this.frame.style.colorScheme = currentTheme();
    this.onContext(hostContext(Math.round(size.width), Math.round(size.height), this.fullscreen));
  }
}
