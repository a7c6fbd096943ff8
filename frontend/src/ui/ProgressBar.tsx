/** Lies on the bar's bottom border, so that it takes no room when it comes and goes. */
export function ProgressBar({ fraction }: { fraction?: number }) {
  const percent = fraction === undefined ? undefined : Math.round(100 * Math.min(1, Math.max(0, fraction)));
  return (
    <div
      role="progressbar"
      aria-label="Progress"
      aria-valuenow={percent}
      className="absolute inset-x-0 -bottom-px h-0.5 bg-accent-soft"
    >
      {percent === undefined ? (
        <div className="h-full bg-accent/30" />
      ) : (
        <div className="h-full bg-accent motion-safe:transition-[width]" style={{ width: `${percent}%` }} />
      )}
    </div>
  );
}
