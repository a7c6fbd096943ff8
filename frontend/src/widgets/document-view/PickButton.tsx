import { ListPlus } from "lucide-react";
import type { MouseEventHandler } from "react";

/** Shows that a row can be picked, and lets the keyboard do it. */
export function PickButton({
  subject,
  near,
  onClick,
}: {
  subject: string;
  /** The pointer or the focus has been in its row. Until then the icon, most of a row's cost, is not drawn. */
  near: boolean;
  onClick: MouseEventHandler<HTMLElement>;
}) {
  return (
    <button
      type="button"
      aria-label={`Expect or capture ${subject}`}
      title="Expect or capture"
      className="ml-1 inline-flex size-5 items-center justify-center rounded align-top text-faint opacity-0 hover:text-ink focus-visible:opacity-100 group-hover/value:opacity-100"
      onClick={onClick}
    >
      {near && <ListPlus size={13} aria-hidden />}
    </button>
  );
}
