import { Layers } from "lucide-react";
import { Badge } from "@/ui";

/** Where a call went, if to an environment. It stands out once another is picked. */
export function EnvironmentBadge({ name, picked = name }: { name?: string; picked?: string }) {
  if (!name) return null;
  const title = `This call went to ${name}${picked === name ? "" : `, and ${picked} is picked now`}`;
  return (
    <Badge icon={Layers} tone={picked === name ? "neutral" : "warn"} title={title}>
      {name}
    </Badge>
  );
}
