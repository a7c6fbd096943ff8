import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Visible } from "./Visible";

/** Evidence in a box, with its line breaks as they came. */
export function Verbatim({ text }: { text: string }) {
  return (
    <Visible
      as="pre"
      className="mono rounded-md border bg-panel px-3 py-2 whitespace-pre-wrap text-muted wrap-anywhere"
      text={text}
    />
  );
}

/** A tinted line about something that a server sent. */
export function Warning({ text, role }: { text: string; role?: "alert" }) {
  return (
    <p
      role={role}
      className="flex gap-2 rounded-md bg-warn-soft px-2.5 py-1.5 text-sm text-warn wrap-anywhere"
    >
      <TriangleAlert size={14} aria-hidden className="mt-0.5 shrink-0" />
      <span>
        <Visible text={text} />
      </span>
    </p>
  );
}

/** A term and its value, in a <dl> of two columns. */
export function Fact({ label, children }: { label: string; children: ReactNode }) {
  return (
    <>
      <dt className="text-faint">{label}</dt>
      <dd className="wrap-anywhere">{children}</dd>
    </>
  );
}
