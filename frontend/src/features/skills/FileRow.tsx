import { CircleCheck, CircleDashed, CircleHelp, CircleX } from "lucide-react";
import type { SkillFile } from "@/api";
import { cx, formatSize, Visible } from "@/ui";

const states = {
  unread: { word: "Not read", icon: CircleDashed, colour: "text-faint" },
  verified: { word: "Verified", icon: CircleCheck, colour: "text-ok" },
  unverifiable: { word: "No digest", icon: CircleHelp, colour: "text-warn" },
  differs: { word: "Differs", icon: CircleX, colour: "text-danger" },
  unreadable: { word: "Unreadable", icon: CircleX, colour: "text-danger" },
} satisfies Record<SkillFile["state"], unknown>;

interface FileRowProps {
  file: SkillFile;
  /** The response beside it is the read that its state speaks of. */
  shown: boolean;
  onRead: () => void;
}

export function FileRow({ file: { path, size, digest, state, problem }, shown, onRead }: FileRowProps) {
  const { word, icon: Icon, colour } = states[state];
  return (
    <li>
      <button
        type="button"
        aria-current={shown}
        title={`${path}\n${digest}`.trim()}
        onClick={(event) => event.detail < 2 && onRead()}
        className={cx(
          "flex h-7 w-full items-center gap-2 rounded-md px-2 text-left",
          shown ? "bg-selected" : "hover:bg-hover",
        )}
      >
        <Icon size={13} aria-hidden className={cx("shrink-0", colour)} />
        <Visible className="mono min-w-0 flex-1 truncate" text={path} />
        {size >= 0 && <span className="shrink-0 text-muted text-sm tabular-nums">{formatSize(size)}</span>}
        <span className={cx("w-18 shrink-0 text-right text-sm", colour)}>{word}</span>
      </button>
      {problem && (
        <Visible
          as="p"
          className="pt-0.5 pr-2 pb-1.5 pl-7.25 text-muted text-sm wrap-anywhere"
          text={problem}
        />
      )}
    </li>
  );
}
