import { api, type ChatSetup } from "@/api";
import { useLive } from "@/state/live";
import { Button, Dialog, DialogFooter, formatNumber, Input, Textarea } from "@/ui";
import type { SetupProps } from "./useSetup";

const fields: [keyof ChatSetup["limits"], string][] = [
  ["turns", "Turns for a prompt"],
  ["tokens", "Tokens for a prompt"],
  ["replyTokens", "Tokens in a reply"],
];

export function SettingsDialog({ setup, onChange, onClose }: SetupProps & { onClose: () => void }) {
  const defaults = useLive(api.ChatLimits, []).data;
  const setLimit = (limit: string, typed: string) => {
    const digits = typed.replace(/[\s,_]/g, "");
    if (/^\d{0,9}$/.test(digits)) onChange({ limits: { ...setup.limits, [limit]: Number(digits) } });
  };
  return (
    <Dialog title="Chat settings" wide onClose={onClose}>
      <div className="flex flex-col gap-1 overflow-y-auto px-5 pt-1 pb-4">
        <label htmlFor="chat-system" className="font-medium text-sm">
          System text
        </label>
        <Textarea
          id="chat-system"
          rows={6}
          className="shrink-0"
          placeholder="Optional. The servers' own instructions follow it."
          value={setup.system}
          onChange={(system) => onChange({ system })}
        />
        <div className="grid grid-cols-3 gap-3 pt-3">
          {fields.map(([limit, label]) => (
            <div key={limit} className="flex flex-col gap-1">
              <label htmlFor={`chat-${limit}`} className="font-medium text-sm">
                {label}
              </label>
              <Input
                id={`chat-${limit}`}
                inputMode="numeric"
                placeholder={defaults && formatNumber(defaults[limit])}
                value={setup.limits[limit] || ""}
                onChange={(typed) => setLimit(limit, typed)}
              />
            </div>
          ))}
        </div>
        <p className="text-faint text-sm">
          A model is stopped at these limits. They hold from the next prompt on.
        </p>
      </div>
      <DialogFooter>
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
