import { Check, LoaderCircle } from "lucide-react";
import { api, type Project } from "@/api";
import { actions, runAction } from "@/state/actions";
import { type Filling, inProject, useSetup } from "@/state/project";
import { Button, Dialog, DialogFooter, FailurePanel, toastError, Warning } from "@/ui";
import { startFilling } from "./setup";

const dismiss = () => useSetup.setState({ filling: undefined });

/** Says what has been written into a project, and what could not be. */
export function FillDialog({ project, filling }: { project: Project; filling: Filling }) {
  const { isNew, notes, filled, error } = filling;
  const isBusy = !filled && !error;
  const written = [...(isNew ? [project.path] : []), ...(filled?.written ?? [])];
  const failures = filled?.failures ?? [];
  const close = () => {
    if (isBusy) api.CancelFill().catch(toastError);
    dismiss();
  };
  const runTests = () => {
    dismiss();
    runAction("runTests");
  };

  return (
    <Dialog
      title={isNew ? `${project.name} is a project now` : actions.fillProject.title}
      wide
      onClose={close}
    >
      <div className="flex flex-col gap-4 overflow-y-auto px-5 pt-1 pb-5">
        <ul aria-label="Written" className="flex flex-col gap-1 empty:hidden">
          {written.map((path) => (
            <li key={path} className="flex items-center gap-2">
              <Check size={14} aria-hidden className="shrink-0 text-ok" />
              <span className="text-muted">Wrote</span>{" "}
              <span className="mono wrap-anywhere">{inProject(project, path)}</span>
            </li>
          ))}
        </ul>
        {isBusy && (
          <p role="status" className="flex items-center gap-2 text-muted">
            <LoaderCircle size={14} aria-hidden className="text-accent motion-safe:animate-spin" />
            Starting the servers, for their snapshots and first flows…
          </p>
        )}
        {filled && written.length + failures.length === 0 && (
          <p className="text-muted">The project lacks nothing.</p>
        )}
        {[...notes, ...(filled?.notes ?? [])].map((note) => (
          <Warning key={note} text={note} />
        ))}
        {failures.map(({ server, failure }) => (
          <section key={server} className="flex flex-col gap-2 border-t pt-3">
            <h3 className="font-medium wrap-anywhere">{server} still lacks a snapshot or a flow</h3>
            {failure && <FailurePanel failure={failure} />}
          </section>
        ))}
      </div>
      <DialogFooter refusal={error}>
        <Button onClick={close}>{isBusy ? "Cancel" : "Done"}</Button>
        {failures.length > 0 || error ? (
          <Button variant="primary" onClick={() => startFilling(false, notes).catch(toastError)}>
            Try again
          </Button>
        ) : (
          <Button variant="primary" disabled={isBusy} onClick={runTests}>
            Run the tests
          </Button>
        )}
      </DialogFooter>
    </Dialog>
  );
}
