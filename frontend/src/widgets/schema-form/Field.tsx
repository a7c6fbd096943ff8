import { Lock } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { Badge, Visible } from "@/ui";
import { Control } from "./Control";
import { type Slot, useForm } from "./context";
import { FieldMenu, openFieldMenu } from "./FieldMenu";
import { markOf, ownName } from "./marks";
import { typeLabel } from "./nodes";
import { slotId } from "./presentation";

const letters = (text: string) => text.toLowerCase().replace(/[\s_-]/g, "");

interface FieldProps extends Slot {
  /** A field's name, or the box in which a free key is edited. */
  label: ReactNode;
}

/** A label, a description and a control. Memoised, so that typing draws one field and not hundreds. */
export const Field = memo(function Field({ label, ...slot }: FieldProps) {
  const form = useForm();
  const [asJson, setAsJson] = useState(false);
  const { node, pointer } = slot;
  const mark = markOf(form, ownName(pointer));
  const named = typeof label === "string";
  // Generators title every field with its own name in other capitals.
  const title = named && node.title && letters(node.title) !== letters(label) ? node.title : undefined;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears a shortcut from the controls inside.
    <div className="flex min-w-0 flex-col gap-1" onKeyDown={openFieldMenu}>
      <div className="flex min-h-5 items-center gap-2">
        {named ? (
          <label htmlFor={slotId(form, pointer)} title={label} className="mono truncate font-medium">
            <Visible text={label} />
            {slot.presence === "required" && <span className="pl-0.5 text-accent">*</span>}
          </label>
        ) : (
          label
        )}
        {title && <Visible title={title} className="shrink-[2] truncate text-muted text-sm" text={title} />}
        {node.deprecated && <Badge tone="warn">deprecated</Badge>}
        {mark === "secret" && (
          <Badge icon={Lock} title="You marked it secret, so the history masks it">
            secret
          </Badge>
        )}
        {mark === "plain" && <Badge title="You marked it plain, so the history shows it">plain</Badge>}
        <span className="ml-auto max-w-44 shrink-0 truncate text-faint text-xs">
          <Visible text={typeLabel(form.shape, node)} />
          {node.nullable && node.kind !== "null" && " or null"}
        </span>
        <FieldMenu slot={slot} asJson={asJson} onAsJson={setAsJson} />
      </div>
      {node.description && (
        <p
          id={slotId(form, pointer, "about")}
          className="-mt-0.5 whitespace-pre-line text-faint text-sm wrap-anywhere"
        >
          <Visible text={node.description} />
        </p>
      )}
      <Control {...slot} asJson={asJson} />
    </div>
  );
});
