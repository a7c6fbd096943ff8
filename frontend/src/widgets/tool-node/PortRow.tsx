import type { ReactNode } from "react";
import type { Port } from "@/api";
import { cx, Visible } from "@/ui";

const looks = {
  filled: "border-accent bg-accent",
  wanting: "border-warn bg-warn",
  empty: "border-faint bg-canvas",
};

export function PortDot({ look }: { look: keyof typeof looks }) {
  return <span className={cx("size-2 shrink-0 rounded-full border", looks[look])} />;
}

interface PortRowProps {
  port: Port;
  side: "in" | "out";
  /** Shown after an input's name, in place of its type. */
  note?: string;
  /** Its dot. */
  children: ReactNode;
}

/** One input or output on the edge of a node. */
export function PortRow({ port: { name, type, required }, side, note, children }: PortRowProps) {
  return (
    <span
      title={[name, type, required && "required", note].filter(Boolean).join(" · ")}
      className={cx("flex h-5 max-w-full items-center gap-2.5", side === "out" && "flex-row-reverse")}
    >
      {children}
      <span className="mono truncate">
        <Visible text={name} />{" "}
        {side === "in" && (
          <Visible className={cx("text-xs", note ? "text-code-string" : "text-faint")} text={note ?? type} />
        )}
      </span>
    </span>
  );
}
