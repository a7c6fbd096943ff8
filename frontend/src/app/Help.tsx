import { useState } from "react";
import { actions, useAction } from "@/state/actions";
import { Dialog, Kbd } from "@/ui";

const shortcuts = Object.values(actions).filter((action) => action.keys);
const groups = [...new Set(shortcuts.map((action) => action.group))];

export function Help() {
  const [open, setOpen] = useState(false);
  useAction("help", () => setOpen(true));
  if (!open) return null;
  return (
    <Dialog title={actions.help.title} wide onClose={() => setOpen(false)}>
      <div className="grid grid-cols-2 gap-x-10 gap-y-5 overflow-y-auto px-5 pt-2 pb-5">
        {groups.map((group) => (
          <section key={group}>
            <h3 className="mb-1 border-b pb-1 font-medium text-faint text-sm">{group}</h3>
            <dl>
              {shortcuts
                .filter((action) => action.group === group)
                .map(({ title, keys = "" }) => (
                  <div key={title} className="flex h-7 items-center justify-between">
                    <dt>{title}</dt>
                    <dd>
                      <Kbd keys={keys} />
                    </dd>
                  </div>
                ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
