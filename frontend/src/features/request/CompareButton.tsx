import { GitCompareArrows } from "lucide-react";
import type { CallRequest, Definition } from "@/api";
import { actions, useAction } from "@/state/actions";
import { callInBoth, riskOf, useComparisons } from "@/state/environments";
import { useServer } from "@/state/servers";
import type { Tab } from "@/state/tabs";
import { Button, Tooltip } from "@/ui";

interface CompareButtonProps {
  tab: Tab;
  definition?: Definition;
  request: () => CallRequest;
  ready: boolean;
}

/** Makes a tab's call in two environments. It asks first, unless the button names the other and the call is harmless. */
export function CompareButton({ tab, definition, request, ready }: CompareButtonProps) {
  const others = useServer(tab.server)?.project?.others ?? [];
  const risk = riskOf(tab.kind, definition);
  const versus = () => ({ tabId: tab.id, request: request(), risk });
  const ask = () => useComparisons.setState({ asking: versus() });
  useAction("compareEnvironments", ask, ready && others.length > 0);
  if (others.length === 0) return null;
  const only = others.length === 1 ? others[0] : undefined;
  const isDirect = only !== undefined && !risk;
  const label = `Compare in${only ? ` ${only}` : ""}${isDirect ? "" : "…"}`;
  return (
    <Tooltip label={actions.compareEnvironments.title}>
      <Button
        variant="ghost"
        size="sm"
        icon={GitCompareArrows}
        aria-label={label}
        disabled={!ready}
        onClick={() => (isDirect ? callInBoth(versus(), only) : ask())}
      >
        <span className="max-w-40 truncate @max-xl:hidden">{label}</span>
      </Button>
    </Tooltip>
  );
}
