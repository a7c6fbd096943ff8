import { Input } from "@/ui";
import { submitOnEnter, useForm } from "./context";
import { slotName } from "./presentation";

interface KeyInputProps {
  name: string;
  pointer: string;
  repeated: boolean;
  onRename: (key: string) => void;
}

/** The key of a map's row. One that is taken goes into the draft all the same, so that what is sent is what is shown. */
export function KeyInput({ name, pointer, repeated, onRename }: KeyInputProps) {
  const form = useForm();
  return (
    <>
      <Input
        aria-label={`Key of ${slotName(pointer)}`}
        aria-invalid={repeated}
        className="mono max-w-56 font-medium"
        value={name}
        onChange={onRename}
        onKeyDown={(event) => !repeated && submitOnEnter(form, event)}
      />
      {repeated && <span className="shrink-0 text-danger text-sm">Used twice</span>}
    </>
  );
}
