import {
  ChevronDown,
  Copy,
  FilePlus,
  Folder,
  FolderGit2,
  FolderOpen,
  Info,
  Layers,
  ShieldQuestion,
  X,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Project } from "@/api";
import { type ActionId, buttonProps, itemProps, runAction } from "@/state/actions";
import { copyPath, openProject, pickEnvironment, useProject, useRecentProjects } from "@/state/project";
import { useServers } from "@/state/servers";
import { Button, formatCount, Menu, type MenuItem, Visible } from "@/ui";
import { Problems } from "@/widgets/line-problems";

const item = (id: ActionId) => ({ ...itemProps(id), onSelect: () => runAction(id) });

/** The open project and its environment, above all else, with what is wrong with its file. */
export function ProjectBar({ tests }: { tests: ReactNode }) {
  const project = useProject();
  const servers = useServers().filter((server) => server.project);
  const [showsNotes, setShowsNotes] = useState(false);
  if (!project) return null;
  const { path, problems, notes } = project;
  return (
    <section aria-label="Project" className="flex shrink-0 flex-col border-b bg-panel">
      <div className="flex h-9 items-center gap-1 px-1.5">
        <ProjectMenu project={project} />
        {(project.environments.length > 0 || project.needsPick) && <EnvironmentPicker project={project} />}
        <span className="mx-1 h-4 border-l" />
        {tests}
        <span className="flex-1" />
        {notes.length > 0 && (
          <Button
            variant="ghost"
            size="sm"
            icon={Info}
            aria-pressed={showsNotes}
            onClick={() => setShowsNotes(!showsNotes)}
          >
            {formatCount(notes.length, "note")}
          </Button>
        )}
        {servers.some((server) => server.mayAsk) && (
          <Button variant="ghost" size="sm" icon={ShieldQuestion} {...buttonProps("approveProject")}>
            Review and trust
          </Button>
        )}
      </div>
      <Problems
        className="max-h-40 border-t"
        title={`${path} cannot be used${servers.length > 0 ? ". Its last good version stays in use." : ""}`}
        problems={problems}
      />
      {showsNotes && notes.length > 0 && (
        <ul aria-label="Notes" className="flex max-h-40 flex-col gap-1 overflow-y-auto border-t px-4 py-2.5">
          {notes.map(({ line, message }) => (
            <li key={`${line} ${message}`} className="flex items-baseline gap-3">
              <span className="shrink-0 font-medium text-faint text-sm tabular-nums">Line {line}</span>
              <Visible className="min-w-0 text-muted wrap-anywhere" text={message} />
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

function ProjectMenu({ project: { name, path } }: { project: Project }) {
  const recent = useRecentProjects();
  const items: MenuItem[] = [
    { label: "Copy the path of patchbay.yaml", icon: Copy, onSelect: () => copyPath(path) },
    { ...item("fillProject"), icon: FilePlus },
    { ...item("openProject"), icon: FolderOpen, divided: true },
    ...recent.map(({ name, folder }) => ({
      label: name,
      detail: folder,
      icon: Folder,
      onSelect: () => openProject(folder),
    })),
    { ...item("closeProject"), icon: X, divided: true },
  ];
  return (
    <Menu align="start" items={items}>
      <Button
        variant="ghost"
        icon={FolderGit2}
        aria-label={`Project: ${name}`}
        title={path}
        className="px-2!"
      >
        <span className="max-w-48 truncate font-semibold text-ink">{name}</span>
        <ChevronDown size={13} aria-hidden className="text-faint" />
      </Button>
    </Menu>
  );
}

function EnvironmentPicker({ project: { environments, environment } }: { project: Project }) {
  // A file that has lost all its environments leaves its base servers to pick.
  const items = (environments.length > 0 ? environments : [""]).map((name) => ({
    label: name || "No environment",
    icon: Layers,
    checked: name !== "" && name === environment,
    onSelect: () => pickEnvironment(name),
  }));
  return (
    <Menu align="start" items={items}>
      <Button
        size="sm"
        icon={Layers}
        aria-label={`Environment: ${environment || "none"}`}
        title="Environment"
      >
        <span className="max-w-40 truncate">{environment || "Pick an environment"}</span>
        <ChevronDown size={12} aria-hidden className="text-faint" />
      </Button>
    </Menu>
  );
}
