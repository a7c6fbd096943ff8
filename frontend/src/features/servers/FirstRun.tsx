import { FolderGit2, FolderOpen, Play } from "lucide-react";
import { actions } from "@/state/actions";
import { chooseProject, openProject, useRecentProjects } from "@/state/project";
import { addDemo } from "@/state/serverActions";
import { Logo } from "@/ui";
import { ImportOffers, Offer } from "./Offers";
import { PasteBox } from "./PasteBox";

export function FirstRun() {
  const recent = useRecentProjects();
  return (
    <div className="h-full overflow-y-auto px-6">
      <div className="mx-auto flex max-w-130 flex-col pt-[16vh] pb-10">
        <Logo size={36} />
        <h1 className="mt-5 font-semibold text-xl tracking-tight">Connect an MCP server</h1>
        <p className="mt-1.5 mb-6 text-muted">Paste the command that starts it, its URL, or a config.</p>
        <PasteBox />
        <hr className="mt-7 mb-4" />
        <Offer
          icon={Play}
          title={actions.addDemo.title}
          blurb="Built in. It needs no install and no network."
          onClick={addDemo}
        />
        <Offer
          icon={FolderOpen}
          title={actions.openProject.title}
          blurb="A project with a patchbay.yaml, or a folder to make one of."
          onClick={chooseProject}
        />
        {recent.slice(0, 3).map(({ name, folder }) => (
          <Offer
            key={folder}
            icon={FolderGit2}
            title={`Open ${name}`}
            blurb={folder}
            onClick={() => openProject(folder)}
          />
        ))}
        <ImportOffers />
      </div>
    </div>
  );
}
