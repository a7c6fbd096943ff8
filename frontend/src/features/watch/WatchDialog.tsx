import { useState } from "react";
import { api, type WatchState } from "@/api";
import { useLive } from "@/state/live";
import { saveWatch, unfollow, useWatchEditor } from "@/state/watch";
import { Button, Dialog, DialogFooter, Input, Textarea, useSubmit } from "@/ui";

const close = () => useWatchEditor.setState({ editing: undefined });

export function WatchDialog({ watch: { server, settings }, reason }: { watch: WatchState; reason?: string }) {
  const [paths, setPaths] = useState(settings.paths.join("\n"));
  const [build, setBuild] = useState(settings.build);
  const lines = paths
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  const wanted = { on: true, paths: lines, build };
  const plan = useLive(api.WatchPlan, [server, wanted], {
    keepPrevious: true,
  }).data;
  const guessed = lines.length === 0 ? plan?.watched : undefined;
  const edited = paths !== settings.paths.join("\n") || build !== settings.build;

  const cancel = () => {
    if (!settings.on) unfollow(server);
    close();
  };
  const { submit, refusal } = useSubmit(() => saveWatch(server, wanted).then(close), reason);
  return (
    <Dialog title={`Watch ${server}`} edited={edited} onClose={cancel}>
      <form onSubmit={submit} className="flex min-h-0 flex-col">
        <div className="flex flex-col gap-1.5 overflow-y-auto px-5 pt-1 pb-4">
          <label htmlFor="watch-paths" className="font-medium">
            Paths
          </label>
          <Textarea
            id="watch-paths"
            rows={3}
            className="mono resize-none"
            placeholder={guessed?.join("\n") || (plan?.folder ? "src\nprompts/**/*.md" : "~/project/src")}
            value={paths}
            onChange={setPaths}
          />
          <p className="text-faint text-sm">
            A file, a folder or a glob on each line. In a folder only source files count.
            {guessed && guessed.length > 0 && " With none, the one shown is watched."}
          </p>
          <p className="text-faint text-sm wrap-anywhere">
            {plan?.folder ? `A relative path starts at ${plan.folder}.` : "Give full paths."}
          </p>
          <label htmlFor="watch-build" className="mt-3 font-medium">
            Build command
          </label>
          <Input id="watch-build" className="mono" placeholder="None" value={build} onChange={setBuild} />
          <p className="text-faint text-sm wrap-anywhere">
            Runs before each restart{plan?.buildFolder && `, in ${plan.buildFolder}`}.
          </p>
        </div>
        <DialogFooter refusal={refusal}>
          <Button onClick={cancel}>Cancel</Button>
          <Button type="submit" variant="primary">
            {settings.on ? "Save" : "Watch"}
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}
