import { useState } from "react";
import { actions, useAction } from "@/state/actions";
import { useLayout } from "@/state/layout";
import { useTabs } from "@/state/tabs";
import { Finder } from "@/widgets/finder/Finder";
import { usePaletteItems } from "./usePaletteItems";

export function Palette() {
  const [open, setOpen] = useState(false);
  useAction("palette", () => setOpen(true));
  return open && <OpenPalette onClose={() => setOpen(false)} />;
}

function OpenPalette({ onClose }: { onClose: () => void }) {
  const activeId = useTabs((state) => state.activeId);
  const recents = useLayout((layout) => layout.recents).filter((id) => id !== activeId);
  return (
    <Finder
      title={actions.palette.title}
      placeholder="Search tools, resources, prompts, servers, flows and actions"
      items={usePaletteItems()}
      recents={recents}
      onClose={onClose}
    />
  );
}
