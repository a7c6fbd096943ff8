import { FolderOpen, Info } from "lucide-react";
import { api } from "@/api";
import { useLive } from "@/state/live";
import { openProject, useProject } from "@/state/project";
import { useServer } from "@/state/servers";
import { Button } from "@/ui";

/** Says why a project's server cannot be called now. Its past calls can still be read. */
export function AbsentServer({ server }: { server: string }) {
  const project = useProject();
  const isKnown = useServer(server) !== undefined;
  const folder = useLive(api.ProjectFolderOf, server && !isKnown ? [server] : null).data;
  if (!folder) return null;
  const isOpen = project?.path.replace(/[\\/][^\\/]*$/, "") === folder;
  return (
    <div role="note" className="flex min-h-9 shrink-0 items-center gap-2 border-b px-4 py-1.5 text-muted">
      <Info size={14} aria-hidden className="shrink-0 text-faint" />
      <p className="min-w-0 flex-1 wrap-anywhere">
        {isOpen
          ? `The project has no such server ${project.environment ? `in ${project.environment}` : "now"}.`
          : `This server belongs to the project in ${folder}, which is not open.`}
      </p>
      {!isOpen && (
        <Button size="sm" icon={FolderOpen} onClick={() => openProject(folder)}>
          Open the project
        </Button>
      )}
    </div>
  );
}
