import type { ChatCall } from "@/api";
import { FirstModel } from "@/features/models";
import { ChatPane } from "@/features/playground";
import { ReplacedDraft } from "@/features/request";
import { WatchNotice } from "@/features/watch";
import { replayCall } from "@/state/replay";
import { placeId, type Tab, toolPlace } from "@/state/tabs";
import { Response } from "./CallView";
import { Guard } from "./Guard";

function response({ server, tool, callId }: ChatCall) {
  const place = toolPlace(server, tool);
  return (
    <Guard pane="response">
      {/* A call that is made again is not the model's, so it goes to the tool's own tab. */}
      <Response tab={{ ...place, id: placeId(place), callId }} onRetry={() => replayCall(callId)} />
    </Guard>
  );
}

export function ChatTab({ tab }: { tab: Tab }) {
  return (
    <ChatPane
      tab={tab}
      response={response}
      firstModel={<FirstModel />}
      notice={(server) => <WatchNotice key={server} server={server} named />}
      draftNotice={<ReplacedDraft place={tab} />}
    />
  );
}
