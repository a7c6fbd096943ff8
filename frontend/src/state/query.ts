import { keepUnchanged } from "./unchanged";

export interface Snapshot<T> {
  data?: T;
  error?: Error;
}

const longestRestMs = 1000;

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
  private beganAt = 0;
  private tookMs = 0;

  constructor(
    public fetch: () => Promise<T>,
    private readonly options: { steady?: boolean } = {},
  ) {}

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

  /**
   * Refreshes now, or once after the delay, however often it is called meanwhile. The delay also lasts until
   * the query has rested for as long as its last answer took, so that a busy page asks less often.
   */
  invalidate(delayMs = 0) {
    if (delayMs === 0) return void this.refresh();
    const restMs = Math.min(this.beganAt + 2 * this.tookMs - performance.now(), longestRestMs);
    this.timer ??= setTimeout(
      () => {
        this.timer = undefined;
        void this.refresh();
      },
      Math.max(delayMs, restMs),
    );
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
      this.beganAt = performance.now();
      this.snapshot = await this.fetch().then(
        (data) => (this.options.steady ? keepUnchanged(this.snapshot, { data }) : { data }),
        (error: Error) => ({ error }),
      );
      this.tookMs = performance.now() - this.beganAt;
      for (const listener of this.listeners) listener();
    }
    this.loading = undefined;
  }
}
