import { useFlow } from "@/state/flows";

export function FlowTab({ path }: { path: string }) {
  return <pre className="mono overflow-auto p-4">{useFlow(path).data?.text}</pre>;
}
