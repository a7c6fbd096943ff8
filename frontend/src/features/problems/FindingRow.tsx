import { ArrowDownUp } from "lucide-react";
import type { Finding } from "@/api";
import { showDefinition } from "@/state/definitions";
import { kinds } from "@/state/kinds";
import { openTab } from "@/state/tabs";
import { showFrameAt } from "@/state/wire";
import { cx, toastError, Visible } from "@/ui";

const titles: Record<Exclude<Finding["opens"], "">, string> = {
  definition: "Show the definition",
  entries: "Show what the server listed",
  frame: "Show the frame",
  instructions: "Show the instructions",
  cost: "Show what each tool costs",
};

const layout = "flex w-full items-baseline gap-2 rounded-md py-1 pr-2 pl-7.5 text-left";

interface FindingRowProps {
  server: string;
  finding: Finding;
  onOpenDialog: (finding: Finding) => void;
}

/** A finding, which leads to where its fault can be seen. */
export function FindingRow({ server, finding, onOpenDialog }: FindingRowProps) {
  const { kind, subject, message, opens, frameAt } = finding;
  const Icon = kind === "frame" ? ArrowDownUp : kinds[kind].icon;
  const open = () => {
    if (frameAt) showFrameAt(server, frameAt).catch(toastError);
    else if (opens === "cost") openTab({ kind: "cost", server, name: "" });
    else if (opens === "definition" && kind !== "frame") showDefinition({ kind, server, name: subject });
    else onOpenDialog(finding);
  };
  const content = (
    <>
      <Icon size={12} aria-hidden className="shrink-0 translate-y-0.5 text-faint" />
      <Visible className="mono w-32 shrink-0 truncate @2xl:w-52" text={subject} />
      <Visible className="min-w-0 flex-1 wrap-anywhere" text={message} />
    </>
  );
  if (!opens) return <p className={layout}>{content}</p>;
  return (
    <button type="button" title={titles[opens]} onClick={open} className={cx(layout, "hover:bg-hover")}>
      {content}
    </button>
  );
}
