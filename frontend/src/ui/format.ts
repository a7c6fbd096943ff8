const pad = (value: number, width = 2) => String(value).padStart(width, "0");

export function formatDuration(ms: number): string {
  if (ms < 1) return "<1 ms";
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** A call that was interrupted, or never sent, has no time. */
export const formatCallTime = (ms: number) => (ms > 0 ? formatDuration(ms) : "–");

export function formatSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  if (bytes < 999_950) return `${(bytes / 1e3).toFixed(1)} KB`;
  if (bytes < 999_950_000) return `${(bytes / 1e6).toFixed(1)} MB`;
  return `${(bytes / 1e9).toFixed(1)} GB`;
}

/** Local time of day: "14:07", "14:07:30" or "14:07:30.112". */
export function formatTime(unixMs: number, precision: "minutes" | "seconds" | "ms" = "minutes"): string {
  const at = new Date(unixMs);
  const minutes = `${pad(at.getHours())}:${pad(at.getMinutes())}`;
  if (precision === "minutes") return minutes;
  const seconds = `${minutes}:${pad(at.getSeconds())}`;
  return precision === "seconds" ? seconds : `${seconds}.${pad(at.getMilliseconds(), 3)}`;
}

/** "Today", "Yesterday", or a date such as "Mar 4, 2026". */
export function formatDay(unixMs: number, now = Date.now()): string {
  const midnight = (ms: number) => new Date(ms).setHours(0, 0, 0, 0);
  const daysAgo = Math.round((midnight(now) - midnight(unixMs)) / 86_400_000);
  return (
    ["Today", "Yesterday"][daysAgo] ?? new Date(unixMs).toLocaleDateString("en", { dateStyle: "medium" })
  );
}

/** "1 tool", "5,000 tools". */
export function formatCount(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

// Intl would do, but its first use costs tens of milliseconds of the launch.
export function formatNumber(whole: number): string {
  return String(whole).replace(/\B(?=(\d{3})+$)/g, ",");
}
