import { AppWindow, ExternalLink, Maximize2, Minimize2, RotateCw } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { useStore } from "zustand";
import type { CallSummary, Link } from "@/api";
import { documents } from "@/state/documents";
import { useQuestions } from "@/state/questions";
import { Button, EmptyState, IconButton, onEscape, useStable, Visible } from "@/ui";
import { addressOf, LinkAddress } from "@/widgets/link-address";
import { AppLog } from "./AppLog";
import { AppTools } from "./AppTools";
import { DownloadRequest } from "./DownloadRequest";
import { Lacks } from "./Lacks";
import { AppSession } from "./session";

/** A tool's own interface for one call, above the log of what it says and does. */
export function AppView({ call }: { call: CallSummary }) {
  const { id, server, name } = call;
  const [session, setSession] = useState<AppSession>();
  const [attempt, setAttempt] = useState(0);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each attempt starts the app afresh.
  useEffect(() => {
    const started = new AppSession(server, name, id);
    setSession(started);
    return () => void started.close();
  }, [server, name, id, attempt]);
  return session && <Shown session={session} call={call} onReload={() => setAttempt(attempt + 1)} />;
}

interface ShownProps {
  session: AppSession;
  call: CallSummary;
  onReload: () => void;
}

function Shown({ session, call: { server, name }, onReload }: ShownProps) {
  const {
    id,
    log,
    error,
    ready,
    mode,
    link,
    download,
    tools,
    lacks = [],
    done,
    inlineOnly,
    height = 0,
  } = useStore(session.store);
  const [place, setPlace] = useState<HTMLElement | null>(null);
  const [dismissed, setDismissed] = useState<{ id?: string; reasons: string[] }>({ reasons: [] });
  const unread = lacks.filter((reason) => dismissed.id !== id || !dismissed.reasons.includes(reason));
  const enlarge = useRef<HTMLButtonElement>(null);
  const returning = useRef(false);
  const ending = error ?? (done ? "The app has closed itself." : undefined);
  // Full screen gives way to a question, for which the app may be waiting.
  const asking = useQuestions().some((question) => question.server === server);
  const fullscreen = mode === "fullscreen" && !ending && !asking;
  useEffect(() => session.layer.cover(place ?? undefined, fullscreen), [session, place, fullscreen]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the mode decides whether the height applies.
  useEffect(() => session.layer.setHeight(height), [session, height, fullscreen]);
  useEffect(() => void (ending && session.close()), [session, ending]);

  const leaveFullscreen = useStable(() => {
    session.setMode("inline");
    returning.current = true;
  });
  // After a dialog has had its turn, and before the window takes the key for Cancel.
  useEffect(() => {
    if (!fullscreen) return;
    const leave = (press: KeyboardEvent) => press.defaultPrevented || onEscape(leaveFullscreen)(press);
    document.addEventListener("keydown", leave);
    return () => document.removeEventListener("keydown", leave);
  }, [fullscreen, leaveFullscreen]);
  // The button that had the keyboard is gone by now.
  useEffect(() => {
    if (!fullscreen && returning.current) enlarge.current?.focus();
    returning.current = false;
  }, [fullscreen]);

  const stage = (
    <>
      {unread.length > 0 && <Lacks reasons={unread} onDismiss={() => setDismissed({ id, reasons: lacks })} />}
      {id && download && <DownloadRequest key={download.id} appId={id} download={download} />}
      {link && <LinkRequest link={link} onSettle={(address) => session.settleLink(address)} />}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it is the frame's turn in the order of Tab. */}
      <section ref={setPlace} aria-label="App" tabIndex={0} className="min-h-0 flex-1" />
    </>
  );
  return (
    <div className="flex h-full flex-col">
      {ending ? (
        <EmptyState
          icon={AppWindow}
          action={
            <Button icon={RotateCw} onClick={onReload}>
              Open it again
            </Button>
          }
        >
          {ending}
        </EmptyState>
      ) : fullscreen ? (
        createPortal(
          <section aria-label="App in full screen" className="fixed inset-0 z-20 flex flex-col bg-canvas">
            <header className="flex h-9 shrink-0 items-center gap-2 border-b bg-panel pr-2 pl-4">
              <Visible className="mono truncate" text={name} />
              <span className="flex-1 text-faint text-sm">The server's own interface</span>
              <Button autoFocus size="sm" icon={Minimize2} keys="Escape" onClick={leaveFullscreen}>
                Leave full screen
              </Button>
            </header>
            {stage}
          </section>,
          document.body,
        )
      ) : (
        stage
      )}
      <AppLog
        log={log}
        status={ready || ending ? undefined : "Waiting for the app to initialise"}
        tools={
          id && tools && !ending
            ? { count: tools.count, panel: <AppTools key={id} appId={id} offer={tools} /> }
            : undefined
        }
      >
        <IconButton icon={RotateCw} label="Reload the app" onClick={onReload} />
        <IconButton
          ref={enlarge}
          icon={Maximize2}
          label="Full screen"
          disabled={Boolean(ending) || inlineOnly}
          onClick={() => session.setMode("fullscreen")}
        />
      </AppLog>
    </div>
  );
}

// Not a dialog, with which an app could keep the window from its user.
function LinkRequest({ link, onSettle }: { link: Link; onSettle: (agreedTo: string) => void }) {
  return (
    <section
      aria-label="Link request"
      className="flex max-h-[60%] shrink-0 flex-col gap-2 overflow-y-auto border-b px-4 py-3"
    >
      <p className="font-medium">The app asks to open a link</p>
      <LinkAddress link={link} onCopy={documents.copy} />
      <div className="flex gap-2">
        <Button variant="primary" icon={ExternalLink} onClick={() => onSettle(addressOf(link))}>
          Open in browser
        </Button>
        <Button onClick={() => onSettle("")}>Decline</Button>
      </div>
    </section>
  );
}
