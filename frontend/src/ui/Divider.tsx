import { Separator } from "react-resizable-panels";

export function Divider({ label }: { label: string }) {
  return (
    <Separator
      aria-label={label}
      className="z-10 min-h-px min-w-px bg-line data-[separator=active]:bg-accent data-[separator=hover]:bg-line-strong"
    />
  );
}
