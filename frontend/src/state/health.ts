import { api, type ServerView, type Topic } from "@/api";
import { useLayout } from "./layout";
import { useLive } from "./live";

const topic: Topic[] = ["servers", "fuzz", "runs", "flows", "project", "models"];

/** The tools are fetched and painted first. */
const afterToolsMs = 200;

async function healthOf(server: string, hosts: string[]) {
  await new Promise((resolve) => setTimeout(resolve, afterToolsMs));
  return api.Health(server, hosts);
}

/** How a server is doing. While `isStale`, the report is of a connection or a list that has gone. */
export function useHealth({ name, status, revision, generation, catalogRevision }: ServerView) {
  const hosts = useLayout((layout) => layout.hosts);
  const options = {
    topic,
    delayMs: 50,
    steady: true,
    revision: [status, revision, generation, catalogRevision],
  };
  const { data, error } = useLive(healthOf, [name, hosts], options);
  const latest = useLive(healthOf, [name, hosts], { ...options, keepPrevious: true });
  return { health: latest.data, isStale: data === undefined, error };
}
