export interface Snapshot<T> {
  data?: T;
  error?: Error;
}

/**
 * One question to the backend and its latest answer. At most one request is in flight; however
 * many refreshes arrive meanwhile, one more follows it.
 */
export class Query<T> {
  snapshot: Snapshot<T> = {};
  private readonly listeners = new Set<() => void>();
  private loading?: Promise<void>;
  private stale = false;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(public fetch: () => Promise<T>) {}

  get watched() {
    return this.listeners.size > 0;
  }

  subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    if (this.listeners.size === 1) void this.refresh();
    return () => void this.listeners.delete(listener);
  };

  /** Subscribes to each answer together with the one before it. Errors are passed over. */
  onChange(listener: (before: T, now: T) => void) {
    let before = this.snapshot.data;
    return this.subscribe(() => {
      const now = this.snapshot.data;
      if (now === undefined) return;
      if (before !== undefined) listener(before, now);
      before = now;
    });
  }

  /** Refreshes now, or once after the delay, however often it is called meanwhile. */
  invalidate(delayMs = 0) {
    if (delayMs === 0) return void this.refresh();
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      void this.refresh();
    }, delayMs);
  }

  /** Resolves once the snapshot is no older than this call. */
  refresh(): Promise<void> {
    this.stale = true;
    this.loading ??= this.load();
    return this.loading;
  }

  private async load() {
    while (this.stale) {
      this.stale = false;
      this.snapshot = await this.fetch().then(
        (data) => ({ data }),
        (error: Error) => ({ error }),
      );
      for (const listener of this.listeners) listener();
    }
    this.loading = undefined;
  }
}
