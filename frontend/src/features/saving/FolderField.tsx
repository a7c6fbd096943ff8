import { FolderOpen } from "lucide-react";
import { api } from "@/api";
import { Button, Input } from "@/ui";

interface FolderFieldProps {
  id: string;
  value: string;
  onChange: (folder: string) => void;
  onRefuse: (reason: unknown) => void;
}

/** Asks for the folder of flows, at a first save. */
export function FolderField({ id, value, onChange, onRefuse }: FolderFieldProps) {
  const browse = () =>
    api.ChoosePath("Choose a folder for flows", true).then((chosen) => chosen && onChange(chosen), onRefuse);
  return (
    <div className="flex flex-wrap gap-x-2 gap-y-1">
      <Input
        id={id}
        autoFocus
        className="mono flex-1"
        placeholder="~/flows"
        value={value}
        onChange={onChange}
      />
      <Button icon={FolderOpen} onClick={browse}>
        Choose
      </Button>
      <p className="w-full text-faint text-sm">
        Flows are plain files. Keep them beside your code. A new folder is made for you.
      </p>
    </div>
  );
}
