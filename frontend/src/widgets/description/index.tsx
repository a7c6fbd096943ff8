import { useState } from "react";
import { cx, Visible } from "@/ui";

// Descriptions are written for models, and some run to pages that would bury the form.
const isLong = (text: string) => text.length > 320 || text.split("\n").length > 4;

export function Description({ text }: { text: string }) {
  const [open, setOpen] = useState(false);
  const long = isLong(text);
  return (
    <div>
      <Visible
        as="p"
        className={cx("whitespace-pre-line text-muted wrap-anywhere", long && !open && "line-clamp-3")}
        text={text}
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
  );
}
