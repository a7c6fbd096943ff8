import { Layers } from "lucide-react";
import { useState } from "react";
import { api, type Consent, type Project } from "@/api";
import type { ApprovalPrompt } from "@/state/approval";
import { inProject } from "@/state/project";
import { Badge, Button, Dialog, DialogFooter, Part, PartList, useSubmit, Visible, Warning } from "@/ui";

/** Shows all that a project would run and read, in every environment, before any of it first happens. */
export function ApprovalDialog({ project, prompt }: { project: Project; prompt: ApprovalPrompt }) {
  const [consents, setConsents] = useState(prompt.consents);
  const { submit, refusal } = useSubmit(async () => {
    try {
      await api.ApproveProject(consents.map(({ key }) => key));
    } catch (error) {
      setConsents(await api.Unapproved());
      throw error;
    }
    prompt.settle(true);
  });
  const rivals = new Map(consents.filter(({ rival }) => rival).map(({ name, rival }) => [name, rival]));
  // What reaches for the user's own servers and values must not be the part that is scrolled out of sight.
  const ordered = consents.toSorted(
    (a, b) => Number(a.kind === "runsServer") - Number(b.kind === "runsServer"),
  );
  const cancel = () => prompt.settle(false);
  return (
    <Dialog title={`Trust ${project.name}?`} wide onClose={cancel}>
      <form onSubmit={submit} className="flex min-h-0 flex-col">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
        <div tabIndex={0} className="flex flex-col gap-4 overflow-y-auto px-5 pb-5 outline-none">
          <p className="text-muted">
            This is what the project's files would run and read. A command runs on your machine with your
            permissions, and an address is sent values from it, so go on only if you trust where the project
            came from.
          </p>
          {ordered.map((consent) => (
            <Asked key={consent.key} project={project} consent={consent} />
          ))}
          {[...rivals].map(([name, rival]) => (
            <Warning
              key={name}
              text={`${name} is also ${rival}. In the project's folder, the command line will take that name for the project's server.`}
            />
          ))}
        </div>
        <DialogFooter refusal={refusal}>
          <p className="flex-1 text-faint text-sm">
            {consents.length > 2 && `${consents.length} things in all. `}You are asked again if any of this
            changes.
          </p>
          <Button onClick={cancel}>Cancel</Button>
          <Button type="submit" variant="primary">
            Trust and continue
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}

function deedOf({ kind, definition }: Consent) {
  if (kind === "callsSaved") return "Calls your saved server";
  if (kind === "readsVariables") return "Fills in the variable";
  return definition.transport === "stdio" ? "Starts" : "Connects to";
}

const present = (text: string) => (text ? [text] : []);

function Asked({ project, consent }: { project: Project; consent: Consent }) {
  const { kind, name, file, environments, definition, target, reads } = consent;
  const { cwd, folder, env, envFile, headers } = definition;
  return (
    <section aria-label={name} className="flex flex-col gap-2">
      <h3 className="flex flex-wrap items-center gap-x-1.5 wrap-anywhere">
        <span className="text-muted">{deedOf(consent)}</span>{" "}
        <Visible className="mr-0.5 font-medium" text={name} />
        {environments.map((environment) => (
          <Badge key={environment} icon={Layers}>
            {environment}
          </Badge>
        ))}
        {file !== project.path && (
          <Visible className="text-faint text-sm" text={`from ${inProject(project, file)}`} />
        )}
      </h3>
      {kind !== "readsVariables" && (
        <Visible
          as="pre"
          className="mono shrink-0 rounded-md border bg-panel px-3 py-2 whitespace-pre-wrap wrap-anywhere"
          text={target}
        />
      )}
      {kind === "callsSaved" ? (
        <p className="px-1 text-faint text-sm">
          Its flows would act as you, with that server's secrets and sign-in.
        </p>
      ) : (
        <PartList>
          <Part label="Folder" words={present(definition.transport === "stdio" ? cwd || folder : "")} />
          {/* Values too: a variable can change what a command does, and a header can send a secret away. */}
          <Part label="Variables" words={env.map((pair) => `${pair.name}=${pair.value}`)} />
          <Part
            label="Headers"
            words={kind === "runsServer" ? headers.map((pair) => `${pair.name}: ${pair.value}`) : []}
          />
          <Part label="Reads" words={[...present(envFile), ...reads]} />
        </PartList>
      )}
    </section>
  );
}
