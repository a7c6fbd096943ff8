// The floor for launch and memory: a Wails window with nothing in it.
import { goBuild } from "../support/build";
import { paths } from "../support/paths";
import type { Sandbox } from "../support/sandbox";
import { NativeWindow } from "../support/window";
import { launchMs } from "./contender-patchbay";
import { memoryOf } from "./memory";
import { repeat } from "./scenario";
import { settle } from "./steps";

const program = `${paths.window}-empty`;

export async function measureEmptyWindow(sandbox: Sandbox, rounds: number) {
  goBuild(program, ["-tags=desktop,production,webkit2_41", "build/empty-window/main.go"]);
  // Patchbay sets these for itself.
  const env = { GDK_GL: "disable", WEBKIT_DISABLE_DMABUF_RENDERER: "1" };
  return repeat(rounds, async () => {
    const started = Date.now();
    const window = await NativeWindow.open(sandbox, "light", { path: program, env });
    const launched = await launchMs(window, started);
    await repeat(4, settle);
    const megabytes = memoryOf(window.program.child.pid ?? 0);
    await window.close();
    return { launchMs: launched, megabytes };
  });
}
