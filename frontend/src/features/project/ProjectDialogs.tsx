import { useAction } from "@/state/actions";
import { approveProject, useApprovalPrompt } from "@/state/approval";
import { chooseFolderToSetUp, chooseProject, closeProject, useProject, useSetup } from "@/state/project";
import { toast, toastError } from "@/ui";
import { ApprovalDialog } from "./ApprovalDialog";
import { FillDialog } from "./FillDialog";
import { SetupDialog } from "./SetupDialog";
import { startFilling } from "./setup";

const review = () =>
  approveProject().then((approved) => approved && toast("The project is trusted as it is now"), toastError);

/** The dialogs about a project, and its actions. Mounted once. */
export function ProjectDialogs() {
  const project = useProject();
  const { prompt } = useApprovalPrompt();
  const { folder, filling } = useSetup();
  const isOpen = project !== undefined;

  useAction("openProject", chooseProject);
  useAction("makeProject", chooseFolderToSetUp);
  useAction("closeProject", closeProject, isOpen);
  useAction("approveProject", review, isOpen);
  useAction("fillProject", () => startFilling(false).catch(toastError), isOpen);

  return (
    <>
      {folder && <SetupDialog key={folder} folder={folder} />}
      {project && filling && <FillDialog project={project} filling={filling} />}
      {project && prompt && (
        <ApprovalDialog
          key={prompt.consents.map(({ key }) => key).join()}
          project={project}
          prompt={prompt}
        />
      )}
    </>
  );
}
