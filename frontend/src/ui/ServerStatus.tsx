import { Circle, CircleAlert, LoaderCircle, type LucideIcon } from "lucide-react";

const looks: Record<string, { word: string; icon: LucideIcon; size: number; style: string }> = {
  connected: { word: "Connected", icon: Circle, size: 9, style: "fill-current text-ok" },
  connecting: {
    word: "Connecting",
    icon: LoaderCircle,
    size: 13,
    style: "text-accent motion-safe:animate-spin",
  },
  failed: { word: "Failed", icon: CircleAlert, size: 13, style: "text-danger" },
};
const disconnected = { word: "Disconnected", icon: Circle, size: 9, style: "stroke-3 text-faint" };

export const statusWord = (status: string) => (looks[status] ?? disconnected).word;

/** A connection's state as a shape. Put its word beside it, or in the row's description. */
export function StatusIcon({ status }: { status: string }) {
  const { icon: Icon, size, style } = looks[status] ?? disconnected;
  return (
    <span aria-hidden className="flex size-3.5 shrink-0 items-center justify-center">
      <Icon size={size} className={style} />
    </span>
  );
}
