import WebSocket from "ws";

interface Reply {
  result?: { result: { value?: unknown; objectId?: string; description?: string }; wasThrown?: boolean };
  error?: { message: string };
}

/** A connection to a page through WebKitGTK's remote inspector. */
export class Inspector {
  private lastId = 0;
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private readonly socket: WebSocket;
  private readonly target: Promise<string>;

  /** Gives nothing until the window has a page to inspect. */
  static async attach(port: number): Promise<Inspector | undefined> {
    const index = await fetch(`http://127.0.0.1:${port}/`).then(
      (response) => response.text(),
      () => "",
    );
    const path = /\/socket\/\d+\/\d+\/WebPage/.exec(index)?.[0];
    return path && index.includes("wails://") ? new Inspector(`ws://127.0.0.1:${port}${path}`) : undefined;
  }

  private constructor(url: string) {
    this.socket = new WebSocket(url);
    this.target = new Promise((resolve, reject) => {
      this.socket.on("error", reject).on("message", (data) => {
        const { method, params } = JSON.parse(String(data));
        if (method === "Target.targetCreated" && params.targetInfo.type === "page")
          resolve(params.targetInfo.targetId);
        if (method !== "Target.dispatchMessageFromTarget") return;
        const reply = JSON.parse(params.message);
        this.waiting.get(reply.id)?.(reply);
        this.waiting.delete(reply.id);
      });
    });
    this.socket.on("close", () => {
      for (const settle of this.waiting.values()) settle({ error: { message: "The window closed" } });
    });
  }

  /** Evaluates an expression in the page and gives its value, awaited. */
  async evaluate<T>(expression: string): Promise<T> {
    const { objectId } = await this.send("Runtime.evaluate", {
      expression: `(async () => (${expression}))()`,
    });
    const { value } = await this.send("Runtime.awaitPromise", {
      promiseObjectId: objectId,
      returnByValue: true,
    });
    return value as T;
  }

  close() {
    this.socket.terminate();
  }

  private async send(method: string, params: object) {
    const id = ++this.lastId;
    const wrapped = { targetId: await this.target, message: JSON.stringify({ id, method, params }) };
    const { result, error } = await new Promise<Reply>((resolve) => {
      this.waiting.set(id, resolve);
      this.socket.send(JSON.stringify({ id, method: "Target.sendMessageToTarget", params: wrapped }));
    });
    if (!result || result.wasThrown) throw new Error(error?.message ?? JSON.stringify(result?.result));
    return result.result;
  }
}
