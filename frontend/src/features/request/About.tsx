import { useState } from "react";
import type { Definition } from "@/api";
import { cx, Visible, Warning } from "@/ui";

// Descriptions are written for models, and some run to pages that would bury the form.
const isLong = (text: string) => text.length > 320 || text.split("\n").length > 4;

/** A definition's description, and what is wrong with it. */
export function About({ definition: { description, problems, rejected } }: { definition: Definition }) {
  const [open, setOpen] = useState(false);
  const long = isLong(description);
  return (
    <>
      {description && (
        <div>
          <Visible
            as="p"
            className={cx("whitespace-pre-line text-muted wrap-anywhere", long && !open && "line-clamp-3")}
            text={description}
          />
          {long && (
            <button
              type="button"
              aria-expanded={open}
              className="rounded text-accent text-sm"
              onClick={() => setOpen(!open)}
            >
              {open ? "Show less" : "Show more"}
            </button>
          )}
        </div>
      )}
      {!rejected && problems.map((problem) => <Warning key={problem} text={problem} />)}
    </>
  );
}
