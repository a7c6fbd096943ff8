import { useState } from "react";
import { actions, useAction } from "@/state/actions";
import { Dialog, Kbd } from "@/ui";

const shortcuts = Object.values(actions).filter((action) => action.keys);
const groups = [...new Set(shortcuts.map((action) => action.menu))];

export function Help() {
  const [open, setOpen] = useState(false);
  useAction("help", () => setOpen(true));
  if (!open) return null;
  return (
    <Dialog title={actions.help.title} widest onClose={() => setOpen(false)}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div className="overflow-y-auto px-5 pt-2 pb-1 outline-none" tabIndex={0}>
        <div className="columns-[240px] gap-10">
          {groups.map((group) => (
            <section key={group} className="break-inside-avoid pb-3">
              <h3 className="mb-1 border-b pb-1 font-medium text-faint text-sm">{group}</h3>
              <dl>
                {shortcuts
                  .filter((action) => action.menu === group)
                  .map(({ title, keys = "" }) => (
                    <div key={title} className="flex h-6 items-center justify-between">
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
      </div>
    </Dialog>
  );
}
