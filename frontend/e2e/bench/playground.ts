// A chat with a scripted model on loopback, when it is short and when it has 200 turns.
import type { NativeWindow } from "../support/window";
import { measure } from "./commands-measure";
import { depot, inWindow, saveDepot, saveModel } from "./depots";
import { median, type Scenario } from "./scenario";
import { figure, settle, timeClick } from "./steps";
import { shows } from "./stopwatch";

const messages = '[aria-label="Messages"]';

/** Holds a chat, unseen, in which each prompt takes two turns and a call. Gives its id. */
function converse(window: NativeWindow, prompts: number, title: string) {
  const setup = { servers: [{ server: "depot", without: [] }], sides: [{ model: "scripted" }] };
  return window.evaluate<number>(`(async ({ StartChat, BusyChats, ChatLimits }) => {
    const setup = { ...${JSON.stringify(setup)}, limits: await ChatLimits() };
    let chatId = 0;
    for (let at = 0; at < ${prompts}; at++) {
      const text = 'call stock_0 {"bay":"${title}-' + at + '"}';
      chatId = await StartChat({ chatId, setup, text });
      while ((await BusyChats()).length) await new Promise((resume) => setTimeout(resume, 5));
    }
    return chatId;
  })(go.bridge.API)`);
}

/** The model stamps each token with the time. Gives the delay of each, to the end of its first frame. */
async function timeTokens(window: NativeWindow, tokens: number): Promise<number[]> {
  await window.click('[aria-label="Prompt"]');
  await window.type(`clock ${tokens}`);
  await settle();
  await window.evaluate(`void (globalThis.delays = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("the reply did not end in 60 s")), 60000);
    const delays = [];
    let seen = 0;
    requestAnimationFrame(function frame() {
      const reply = document.querySelector('${messages} > li:last-child').textContent;
      const stamps = (reply.match(/@\\d{13}/g) ?? []).slice(seen);
      seen += stamps.length;
      if (seen < ${tokens}) requestAnimationFrame(frame);
      setTimeout(() => {
        delays.push(...stamps.map((stamp) => Date.now() - stamp.slice(1)));
        if (delays.length >= ${tokens}) resolve(delays);
      });
    });
  }))`);
  await window.press("Return");
  return window.evaluate<number[]>("globalThis.delays");
}

/** The times between frames while the chat is scrolled up. */
const timeScrolling = (window: NativeWindow, frames: number) =>
  window.evaluate<number[]>(`(async () => {
    const scroller = document.querySelector('${messages}').parentElement;
    const gaps = [];
    for (let last = await new Promise(requestAnimationFrame); gaps.length < ${frames}; ) {
      scroller.scrollBy(0, -120);
      const now = await new Promise(requestAnimationFrame);
      gaps.push(now - last);
      last = now;
    }
    return gaps;
  })()`);

const spread = (times: number[]) => ({
  ours: median(times),
  unit: "ms" as const,
  against: {
    name: "95th percentile",
    value: `${Math.round(times.toSorted((a, b) => a - b)[Math.floor(times.length * 0.95)] ?? 0)} ms`,
  },
  // Two frames.
  goal: { limit: 33 },
});

export const scenarios: Record<string, Scenario> = {
  async playground({ sandbox, report, smoke }) {
    for (const server of smoke ? [depot("Node", 2)] : [depot("Node", 30), depot("Python", 30)]) {
      await saveDepot(sandbox, server);
      await saveModel(sandbox);
      await inWindow(sandbox, async (window) => {
        for (const prompts of smoke ? [2] : server.language === "Node" ? [1, 100] : [1]) {
          const title = `chat-${prompts}-long`;
          const what = `a chat of ${2 * prompts} turns, ${server.title}`;
          const id = await converse(window, prompts, title);
          const opening = await timeClick(
            window,
            "section li button",
            title,
            shows(messages, `${title}-${prompts - 1}`),
          );
          report({ what: `Opening ${what}`, ...figure(opening) });
          report({
            what: `A token to its frame, ${what}`,
            ...spread(await timeTokens(window, smoke ? 2 : 100)),
          });
          if (prompts === 1) continue;
          report({
            what: `A frame of scrolling ${what}`,
            ...spread(await timeScrolling(window, smoke ? 2 : 100)),
          });
          const { ms } = await measure(sandbox, { args: ["chats", "show", String(id)], prints: "AISLE_0" });
          report({ what: `\`chats show\`, ${what}`, ours: ms, unit: "ms" });
        }
      });
    }
  },
};
