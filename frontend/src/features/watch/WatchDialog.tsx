import { type FormEvent, useState } from "react";
import { api, type WatchState } from "@/api";
import { useLive } from "@/state/live";
import { saveWatch, unfollow, useWatchEditor } from "@/state/watch";
import { Button, Dialog, DialogFooter, DialogRefusal, errorMessage, Input, Textarea } from "@/ui";

const close = () => useWatchEditor.setState({ editing: undefined });

export function WatchDialog({ watch: { server, settings }, reason }: { watch: WatchState; reason?: string }) {
  const [paths, setPaths] = useState(settings.paths.join("\n"));
  const [build, setBuild] = useState(settings.build);
  const [refusal, setRefusal] = useState(reason);
  const guessed = useLive(["watched", server, build !== ""], () =>
    api.WatchedPaths(server, { on: true, paths: [], build }),
  ).data;
  const edited = paths !== settings.paths.join("\n") || build !== settings.build;

  const cancel = () => {
    if (!settings.on) unfollow(server);
    close();
  };
  const submit = (event: FormEvent) => {
    event.preventDefault();
    const lines = paths.split("\n").map((line) => line.trim());
    saveWatch(server, { on: true, paths: lines, build }).then(close, (error) =>
      setRefusal(errorMessage(error)),
    );
  };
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
            placeholder={guessed?.join("\n") || "src\nprompts/**/*.md"}
            value={paths}
            onChange={(event) => setPaths(event.target.value)}
          />
          <p className="text-faint text-sm">
            A file, a folder or a glob on each line. In a folder only source files count.
            {guessed && guessed.length > 0 && " With none, the one shown is watched."}
          </p>
          <label htmlFor="watch-build" className="mt-3 font-medium">
            Build command
          </label>
          <Input
            id="watch-build"
            className="mono"
            placeholder="None"
            value={build}
            onChange={(event) => setBuild(event.target.value)}
          />
          <p className="text-faint text-sm">Runs in the server's folder before each restart.</p>
        </div>
        <DialogRefusal>{refusal}</DialogRefusal>
        <DialogFooter>
          <Button onClick={cancel}>Cancel</Button>
          <Button type="submit" variant="primary">
            {settings.on ? "Save" : "Watch"}
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}
