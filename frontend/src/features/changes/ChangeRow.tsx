import type { ContractChange } from "@/api";
import { kinds } from "@/state/kinds";
import { openTab } from "@/state/tabs";
import { Badge, cx, Visible, visibleText } from "@/ui";
import { DiffSide, type Side } from "@/widgets/diff-view/DiffSide";

function ChangeSide({ change, side }: { change: ContractChange; side: Side }) {
  const { lead, differs, tail } = change[side];
  if (!lead && !differs && !tail) return null;
  const isProse =
    change.class === "description" || /^(added|(in|out)put-(added|required))$/.test(change.rule);
  return <DiffSide side={side} excerpt={change[side]} whole className={isProse ? "text-sm" : "mono"} />;
}

interface ChangeRowProps {
  server: string;
  change: ContractChange;
  /** The row above is about the same definition. */
  continues: boolean;
  /** For a list that has no heading to say so. */
  marksBreaking?: boolean;
}

export function ChangeRow({ server, change, continues, marksBreaking }: ChangeRowProps) {
  const { kind, name, path, rule } = change;
  const { icon: Icon, noun } = kinds[kind];
  return (
    <li
      className={cx("grid grid-cols-[minmax(7rem,24%)_1fr] gap-x-4 px-4 pb-2", !continues && "border-t pt-2")}
    >
      <button
        type="button"
        title={`${noun} ${visibleText(name)}`}
        disabled={rule === "removed"}
        onClick={() => openTab({ kind, server, name: kind === "server" ? "" : name })}
        className={cx(
          "flex h-5 min-w-0 items-center gap-2 rounded enabled:hover:text-accent disabled:text-faint",
          continues && "invisible",
        )}
      >
        <Icon size={12} aria-hidden className="shrink-0 text-faint" />
        <Visible className={cx("mono truncate", rule === "removed" && "line-through")} text={name} />
      </button>
      <div className="flex min-w-0 flex-col gap-0.5">
        <p className="flex flex-wrap items-baseline gap-x-4 gap-y-0.5">
          <span className="min-w-0 grow basis-40 wrap-anywhere">
            {path && <Visible className="mono mr-2 text-code-key" text={path} />}
            <Visible text={change.message} />
          </span>
          {marksBreaking && change.class === "breaking" && <Badge tone="danger">Breaking</Badge>}
          <span className="shrink-0 text-faint text-xs">{rule}</span>
        </p>
        <ChangeSide change={change} side="before" />
        <ChangeSide change={change} side="after" />
      </div>
    </li>
  );
}
