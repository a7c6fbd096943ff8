import { Ellipsis, Pencil, Plug, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import type { ServerView } from "@/api";
import { actions, runAction } from "@/state/actions";
import { wantsSignIn } from "@/state/auth";
import { useIcons } from "@/state/icons";
import { connect, disconnect, isLive, serverMenu } from "@/state/serverActions";
import { shortName } from "@/state/servers";
import { serverPlace } from "@/state/tabs";
import { Button, IconButton, Menu, Pictogram, Tooltip } from "@/ui";
import { StandingIcon, standingWord } from "./Standing";

/** What every view of a server has on top. */
export function ServerHeader({ view, controls }: { view: ServerView; controls: ReactNode }) {
  const { name, status } = view;
  const iconOf = useIcons();
  return (
    <header className="@container flex h-11 shrink-0 items-center gap-2.5 px-4">
      <Pictogram picture={iconOf(serverPlace(name))} size={20} />
      <h1 title={name} className="truncate font-semibold text-lg">
        {shortName(view)}
      </h1>
      <span role="status" className="flex flex-1 items-center gap-1 whitespace-nowrap text-muted text-sm">
        <StandingIcon view={view} />
        <span className="@max-md:sr-only">{standingWord(view)}</span>
      </span>
      <div className="flex items-center">
        {controls}
        {!view.project && (
          <Tooltip label={actions.editServer.title} keys={actions.editServer.keys}>
            <Button
              variant="ghost"
              icon={Pencil}
              aria-label={actions.editServer.title}
              className="@max-sm:hidden @max-xl:[&_svg]:hidden"
              onClick={() => runAction("editServer")}
            >
              Edit
            </Button>
          </Tooltip>
        )}
        <Menu items={serverMenu(view)}>
          <IconButton icon={Ellipsis} label="Server menu" />
        </Menu>
      </div>
      {isLive(view) ? (
        <Button icon={Unplug} className="@max-xl:[&_svg]:hidden" onClick={() => disconnect(name)}>
          {status === "connecting" ? "Cancel" : "Disconnect"}
        </Button>
      ) : (
        <Button
          variant={wantsSignIn(view) ? "secondary" : "primary"}
          icon={Plug}
          keys={actions.connect.keys}
          className="@max-xl:[&>span]:hidden"
          onClick={() => connect(name)}
        >
          Connect
        </Button>
      )}
    </header>
  );
}
