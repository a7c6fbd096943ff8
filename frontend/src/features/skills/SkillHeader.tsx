import { Check, CheckCheck, X } from "lucide-react";
import { api } from "@/api";
import { buttonProps, useAction } from "@/state/actions";
import { cancelCall, useCall } from "@/state/calls";
import type { Tab } from "@/state/tabs";
import { Badge, isPending, toastError, Visible } from "@/ui";
import { RunButton } from "@/widgets/run-button";
import { standingOf } from "./standing";
import { useSkill, useVerifying, verifySkill } from "./useSkill";

export function SkillHeader({ tab }: { tab: Tab }) {
  const skill = useSkill(tab).data;
  const verifying = useVerifying((tabs) => Boolean(tabs[tab.id]));
  const read = useCall(tab.callId)?.summary;
  const pending = verifying || isPending(read?.outcome);
  const cancel = () =>
    verifying ? api.StopVerifying(tab.server, tab.name).catch(toastError) : read && cancelCall(read.id);
  useAction("run", () => verifySkill(tab), Boolean(skill) && !pending);
  useAction("cancel", cancel, pending);

  const label = skill?.label ?? tab.name;
  const standing = skill && standingOf(skill.files, skill.dynamic);
  return (
    <header className="flex h-11 shrink-0 items-center gap-2 border-b px-4">
      <Visible as="h1" title={label} className="truncate font-semibold text-lg" text={label} />
      {label !== tab.name && (
        <Visible
          title={tab.name}
          className="mono min-w-0 max-w-fit flex-[1_1_0] truncate pt-px text-faint"
          text={tab.name}
        />
      )}
      {standing && (
        <Badge
          role="status"
          tone={standing.tone}
          icon={standing.tone === "ok" ? Check : standing.tone === "danger" ? X : undefined}
        >
          {standing.text}
        </Badge>
      )}
      <span className="ml-auto shrink-0">
        <RunButton
          verb="Verify"
          icon={CheckCheck}
          ready={Boolean(skill)}
          pending={pending}
          {...buttonProps(pending ? "cancel" : "run")}
        />
      </span>
    </header>
  );
}
