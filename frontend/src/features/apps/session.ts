import { createStore } from "zustand";
import { type AppMode, type AppNews, api } from "@/api";
import { withServer } from "@/state/starting";
import { errorMessage, toastError } from "@/ui";
import { Layer } from "./layer";

export type LogEntry = AppNews["log"][number] & { id: number };

export interface AppStanding extends Partial<AppNews["state"]> {
  /** What Go knows the app by, once it is open. */
  id?: string;
  log: LogEntry[];
  error?: string;
}

const keptEntries = 2000;
const mostWaiting = 2000;
const longestMessage = 16 << 20;

const hostLog = (text: string) => JSON.stringify({ patchbayLog: "host", text });

function encode(data: unknown): string {
  try {
    const text = JSON.stringify(data) ?? "null";
    return text.length > longestMessage ? hostLog("A message of more than 16 MiB was dropped") : text;
  } catch {
    return hostLog("A message that is not JSON was dropped");
  }
}

const openSessions = new Set<AppSession>();

/** Lets each app have its say before the window goes. */
export const closeApps = () => Promise.all([...openSessions].map((session) => session.close()));

/** One showing of an app. It carries messages between the frame and Go, and reads none of them. */
export class AppSession {
  readonly store = createStore<AppStanding>(() => ({ log: [] }));
  readonly layer: Layer;
  private readonly opened: Promise<string | undefined>;
  private waiting: string[] = [];
  private logged = 0;
  private closing?: Promise<void>;
  // Calls that are not awaited can reach Go out of order.
  private sent: Promise<unknown> = Promise.resolve();

  constructor(server: string, tool: string, callId: number) {
    this.layer = new Layer(`The app of ${tool}`, (context) =>
      this.send((id) => api.SetAppContext(id, context)),
    );
    this.opened = this.open(server, callId).catch((error) => this.fail(errorMessage(error)));
    openSessions.add(this);
  }

  setMode(mode: AppMode) {
    this.send((id) => api.SetAppMode(id, mode));
  }

  /** Opens the link that the app has asked for; "" refuses it. */
  settleLink(agreedTo: string) {
    this.send((id) => api.SettleAppLink(id, agreedTo));
  }

  /** Hides the frame at once, and removes it when the app has had its say. */
  close() {
    this.closing ??= this.tearDown();
    return this.closing;
  }

  private async tearDown() {
    this.layer.cover(undefined);
    const id = await this.opened;
    if (id) await api.CloseApp(id);
    removeEventListener("message", this.receive);
    this.layer.remove();
    openSessions.delete(this);
  }

  private async open(server: string, callId: number) {
    const app = await withServer(server, () => api.OpenApp(callId));
    if (!app) return this.fail("The server was not started.");
    if (this.closing) return app.id;
    addEventListener("message", this.receive);
    this.layer.load(app.address);
    this.follow(app.id).catch((error) => void (this.closing || this.fail(errorMessage(error))));
    return app.id;
  }

  private fail(error: string): undefined {
    this.store.setState({ error });
  }

  private async follow(id: string) {
    for (let closed = false; !closed; ) {
      const news = await api.AppNews(id);
      // Its origin is opaque, so there is none to name.
      for (const message of news.messages)
        this.layer.frame.contentWindow?.postMessage(JSON.parse(message), "*");
      const added = news.log.map((entry) => ({ ...entry, id: this.logged++ }));
      const { log } = this.store.getState();
      this.store.setState(
        { ...news.state, id, log: added.length ? [...log, ...added].slice(-keptEntries) : log },
        true,
      );
      closed = news.closed;
    }
  }

  private readonly receive = ({ source, data }: MessageEvent) => {
    if (source !== this.layer.frame.contentWindow || this.waiting.length > mostWaiting) return;
    const full = this.waiting.length === mostWaiting;
    if (this.waiting.push(full ? hostLog("Messages came too fast, and some were dropped") : encode(data)) > 1)
      return;
    this.send((id) => api.FromApp(id, this.waiting.splice(0)));
  };

  private send(call: (id: string) => Promise<unknown>) {
    this.sent = this.sent
      .then(() => this.opened)
      .then((id) => id && call(id))
      .catch((error) => void (this.closing || toastError(error)));
  }
}
