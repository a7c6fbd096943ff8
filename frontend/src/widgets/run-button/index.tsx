import { type LucideIcon, Square } from "lucide-react";
import { Button } from "@/ui";

interface Props {
  verb: string;
  icon: LucideIcon;
  ready: boolean;
  pending: boolean;
  keys?: string;
  onClick?: () => void;
}

/** Starts a call and becomes its Cancel: one element, so that it keeps its place and the focus. */
export function RunButton({ verb, icon, ready, pending, keys, onClick }: Props) {
  return (
    <Button
      variant={pending ? "secondary" : "primary"}
      icon={pending ? Square : icon}
      keys={keys}
      className="w-32 @max-xl:w-22 @max-xl:[&>span]:hidden"
      disabled={!ready && !pending}
      onClick={onClick}
    >
      {pending ? "Cancel" : verb}
    </Button>
  );
}
