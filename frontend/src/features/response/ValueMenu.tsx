import { Check, Copy, Variable } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { api, type Call, type Checks } from "@/api";
import { documents } from "@/state/documents";
import { addCheck, type StepAddress } from "@/state/saved";
import { type MenuItem, PointMenu, toast, toastError, Visible } from "@/ui";
import { type Picked, PickValue } from "@/widgets/document-view/picking";

interface ValueMenuProps {
  call: Call;
  step?: StepAddress;
  children: ReactNode;
}

/** Opens a menu of expectations, and Capture, on any value that is clicked in a call's result. */
export function ValueMenu({ call, step, children }: ValueMenuProps) {
  const [open, setOpen] = useState<Picked & Checks>();
  const pick = useCallback((picked: Picked) => {
    api.Checks(picked.source, picked.row, picked.word).then((checks) => {
      if (checks.path) setOpen({ ...picked, ...checks });
      else toast("A flow sees only what is in the result or the error.");
    }, toastError);
  }, []);

  const add = (op: "expect" | "capture", expression: string) => () =>
    addCheck(call, { op, expression }, step).catch(toastError);
  const itemsFor = ({ path, offers, capture }: Checks): MenuItem[] => [
    ...offers.map(({ label, operand, expression }) => ({
      label,
      detail: operand,
      icon: Check,
      onSelect: add("expect", expression),
    })),
    { label: "Capture", icon: Variable, divided: true, disabled: !capture, onSelect: add("capture", path) },
    { label: "Copy path", icon: Copy, onSelect: () => documents.copy(path) },
  ];
  return (
    <PickValue value={pick}>
      {children}
      {open && (
        <PointMenu
          key={`${open.x} ${open.y}`}
          at={open}
          label="Expect or capture"
          items={itemsFor(open)}
          onClose={() => setOpen(undefined)}
        >
          <span className="shrink-0 text-faint text-sm">Expect</span>
          <Visible title={open.path} className="mono truncate text-muted" text={open.path} />
        </PointMenu>
      )}
    </PickValue>
  );
}
