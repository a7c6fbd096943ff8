import { Plus } from "lucide-react";
import {
  type KeyboardEvent,
  type Ref,
  useEffect,
  useEffectEvent,
  useId,
  useImperativeHandle,
  useState,
} from "react";
import { itemProps } from "@/state/actions";
import { useIcons } from "@/state/icons";
import { useLayout } from "@/state/layout";
import { useQuestions } from "@/state/questions";
import { serverMenu, startAdding } from "@/state/serverActions";
import { useServers } from "@/state/servers";
import { isServerView, keepTab, openTab, placeId, serverPlace, type TabsState, useTabs } from "@/state/tabs";
import { useUntestedTools } from "@/state/tests";
import { ContextMenu, useRows } from "@/ui";
import { type Row, walk } from "./rows";
import { rowHeight, TreeRow } from "./TreeRow";

export interface TreeHandle {
  focusRow: (index: number) => void;
}

function toggle({ id }: Row) {
  useLayout.setState(({ folded }) => ({
    folded: folded.includes(id) ? folded.filter((other) => other !== id) : [...folded, id],
  }));
}

/** A server's row stands for each of its views. */
function activeRowId({ tabs, activeId }: TabsState) {
  const tab = tabs.find(({ id }) => id === activeId);
  return tab && isServerView(tab) ? placeId(serverPlace(tab.server)) : activeId;
}

const choose = (row: Row, focus = false) =>
  row.place ? openTab(row.place, { preview: true, focus }) : toggle(row);

/** The focus stays on the tree and a cursor walks it, because rows come and go as it scrolls. */
export function Tree({ rows, filter, ref }: { rows: Row[]; filter: string; ref: Ref<TreeHandle> }) {
  const activeId = useTabs(activeRowId);
  const servers = useServers();
  const iconOf = useIcons();
  const untested = useUntestedTools();
  const questions = useQuestions();
  const [cursor, setCursor] = useState(0);
  const idPrefix = useId();
  const [list, scroller] = useRows(rows.length, rowHeight, { overscan: 4, paddingStart: 4, paddingEnd: 4 });
  const at = Math.min(cursor, rows.length - 1);
  const current = rows[at];
  const viewOf = (row?: Row) => servers.find((server) => server.name === row?.server);
  const isSubscribed = (row: Row) =>
    row.entry?.kind === "resource" &&
    Boolean(viewOf(row)?.subscriptions.some(({ uri, live }) => live && uri === row.entry?.name));

  const moveTo = (index: number) => {
    setCursor(index);
    list.scrollToIndex(index);
  };
  useImperativeHandle(ref, () => ({
    focusRow: (index) => {
      scroller.current?.focus();
      moveTo(index);
    },
  }));

  // A new filter starts at its best match; otherwise the cursor follows the active tab.
  const follow = useEffectEvent((id: string | undefined) => {
    const index = rows.findIndex((row) => row.id === id);
    if (index >= 0) moveTo(index);
  });
  const listedId = rows.find((row) => row.id === activeId)?.id;
  useEffect(() => follow(listedId), [listedId]);
  useEffect(() => {
    if (filter) list.scrollToOffset(0);
    else follow(activeRowId(useTabs.getState()));
  }, [filter, list]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (!current || event.ctrlKey || event.metaKey || event.altKey) return;
    const move = walk(rows, at, event.key);
    if (event.key === "Enter" || event.key === " ") choose(current, event.key === "Enter");
    else if (move === "toggle") toggle(current);
    else if (move !== undefined) moveTo(move);
    else return;
    event.preventDefault();
  };

  const items = list.getVirtualItems();
  const menuFor = viewOf(current);
  return (
    <ContextMenu
      items={
        menuFor ? serverMenu(menuFor) : [{ ...itemProps("addServer"), icon: Plus, onSelect: startAdding }]
      }
    >
      <div
        ref={scroller}
        role="tree"
        aria-label="Servers"
        aria-activedescendant={items.some((item) => item.index === at) ? `${idPrefix}${at}` : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
        className="group/tree min-h-0 flex-1 select-none overflow-y-auto outline-none"
      >
        <div className="relative" style={{ height: list.getTotalSize() }}>
          {items.map(({ index, start }) => {
            const row = rows[index];
            return (
              row && (
                <TreeRow
                  key={index}
                  id={`${idPrefix}${index}`}
                  row={row}
                  top={start}
                  view={row.level === 1 ? viewOf(row) : undefined}
                  picture={row.place && iconOf(row.place)}
                  question={
                    row.level === 1 ? questions.find(({ server }) => server === row.server) : undefined
                  }
                  untested={untested.has(row.id)}
                  subscribed={isSubscribed(row)}
                  selected={row.id === activeId}
                  atCursor={index === at}
                  onPoint={() => setCursor(index)}
                  onChoose={() => choose(row)}
                  onKeep={() => keepTab(row.id)}
                  onToggle={() => toggle(row)}
                />
              )
            );
          })}
        </div>
      </div>
    </ContextMenu>
  );
}
