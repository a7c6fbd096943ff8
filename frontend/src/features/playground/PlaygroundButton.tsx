import { MessagesSquare } from "lucide-react";
import { openPlayground } from "@/state/chats";
import { Button, Tooltip } from "@/ui";

export function PlaygroundButton({ server }: { server: string }) {
  return (
    <Tooltip label="Chat with a model that has this server's tools">
      <Button variant="ghost" icon={MessagesSquare} onClick={() => openPlayground(server)}>
        <span className="@max-xl:sr-only">Chat</span>
      </Button>
    </Tooltip>
  );
}
