import { type NativeWindow, query } from "../support/window";
import { median } from "./scenario";

export interface Timing {
  ms: number;
  /** The longest gap in a 10 ms heartbeat on the page's main thread. */
  stallMs: number;
}

/** An expression that is true once an element that matches the selector holds the text. */
export const shows = (selector: string, text = "") => `Boolean(${query(selector, text)})`;

/**
 * Times from the next input event of a type to the end of the first frame in which `done` holds.
 * The clock runs in the page, so the driver's own delays do not count. It starts when the event is
 * dispatched: WebKitGTK takes an event's timeStamp from the display server's clock, not the page's.
 */
export async function time(
  window: Pick<NativeWindow, "evaluate">,
  event: "pointerdown" | "keydown",
  done: string,
  act: () => Promise<void>,
): Promise<Timing> {
  await window.evaluate(`void (globalThis.timing = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("nothing was painted in 60 s")), 60000);
    addEventListener("${event}", () => {
      const started = performance.now();
      let beat = started, stallMs = 0;
      const pulse = () => {
        const now = performance.now();
        stallMs = Math.max(stallMs, now - beat);
        beat = now;
      };
      const heart = setInterval(pulse, 10);
      const frame = () => {
        if (!(${done})) return requestAnimationFrame(frame);
        // A timer set in an animation frame fires once that frame has been painted. A MessageChannel
        // would not do: WebKit routes it through another process, and later frames overtake it.
        setTimeout(() => {
          clearInterval(heart);
          pulse();
          resolve({ ms: Math.round(beat - started), stallMs: Math.round(stallMs) });
        });
      };
      requestAnimationFrame(frame);
    }, { once: true, capture: true });
  }))`);
  await act();
  return window.evaluate<Timing>("globalThis.timing");
}

/** The median time, with the worst stall. */
export function typical(timings: Timing[]): Timing {
  return {
    ms: median(timings.map(({ ms }) => ms)),
    stallMs: Math.max(...timings.map(({ stallMs }) => stallMs)),
  };
}
