import { Bot, ChevronDown, Columns2, Settings2, TriangleAlert, Wrench } from "lucide-react";
import type { Model } from "@/api";
import { showModels } from "@/state/models";
import { Badge, Button, formatCount, Menu, Tooltip, Visible } from "@/ui";
import { type SetupProps, sideName } from "./useSetup";

interface SetupBarProps extends SetupProps {
  models: Model[];
  onOpen: (dialog: "tools" | "settings") => void;
}

/** What the next prompt is sent with. */
export function SetupBar({ setup, spareSide, onChange, models, onOpen }: SetupBarProps) {
  const { sides, servers, system } = setup;
  const compares = sides.length > 1;
  const without = servers.flatMap((chosen) => chosen.without).length;
  const compare = () => {
    const [first, second] = sides;
    if (!first) return;
    const added = spareSide ?? { model: first.model, descriptions: [] };
    onChange({ sides: second ? [first] : [first, added], spareSide: second });
  };
  return (
    <div className="-mx-2 flex flex-wrap items-center gap-0.5">
      {sides.map((side, at) => {
        const choose = (model: string) => onChange({ sides: sides.with(at, { ...side, model }) });
        const isKnown = models.some(({ name }) => name === side.model);
        const items = [
          ...models.map(({ name }) => ({
            label: name,
            checked: name === side.model,
            onSelect: () => choose(name),
          })),
          { label: "Add or edit models", divided: models.length > 0, onSelect: () => showModels(choose) },
        ];
        return (
          <Menu key={sideName(at)} align="start" items={items}>
            <Button
              variant="ghost"
              size="sm"
              icon={isKnown ? Bot : TriangleAlert}
              aria-label={`Model${compares ? ` ${sideName(at)}` : ""}: ${side.model}`}
            >
              {compares && <Badge>{sideName(at)}</Badge>}
              <Visible className="max-w-40 truncate" text={side.model} />
              {side.model && !isKnown && <Badge tone="warn">removed</Badge>}
              {side.descriptions.length > 0 && (
                <Badge tone="accent">{formatCount(side.descriptions.length, "own description")}</Badge>
              )}
              <ChevronDown size={12} aria-hidden />
            </Button>
          </Menu>
        );
      })}
      <Button variant="ghost" size="sm" icon={Wrench} onClick={() => onOpen("tools")}>
        <Visible
          className="max-w-48 truncate"
          text={`Tools: ${servers.map(({ server }) => server).join(", ") || "none"}`}
        />
        {without > 0 && <Badge>{without} left out</Badge>}
      </Button>
      <Tooltip label="Two models side by side, or one with other descriptions (under Tools)">
        <Button variant="ghost" size="sm" icon={Columns2} aria-pressed={compares} onClick={compare}>
          Compare
        </Button>
      </Tooltip>
      <Button variant="ghost" size="sm" icon={Settings2} onClick={() => onOpen("settings")}>
        Settings
        {system && <Badge>system text</Badge>}
      </Button>
    </div>
  );
}
