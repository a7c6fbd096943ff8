/** The app icon, flat: four jacks, two of them joined by a cable. */
export function Logo({ size }: { size: number }) {
  return (
    <svg width={size} height={size} viewBox="0 0 32 32" fill="none" aria-hidden="true" className="shrink-0">
      <rect width="32" height="32" rx="8" className="fill-accent" />
      <g strokeWidth="1.3" strokeLinecap="round" className="stroke-on-accent">
        <circle cx="22.5" cy="9.5" r="3" opacity="0.45" />
        <circle cx="9.5" cy="22.5" r="3" opacity="0.45" />
        <circle cx="9.5" cy="9.5" r="3" />
        <circle cx="22.5" cy="22.5" r="3" />
        <path d="M9.5 9.5c0 9.5 13 3.5 13 13" strokeWidth="2.4" />
      </g>
    </svg>
  );
}
