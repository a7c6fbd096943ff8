import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Sandbox } from "./sandbox";

const run = promisify(execFile);

// It names no services, so the bus starts no daemon by itself when GTK asks for one.
const busConfig = (socket: string) => `<busconfig>
  <type>session</type>
  <listen>unix:path=${socket}</listen>
  <policy context="default">
    <allow own="*"/>
    <allow send_destination="*"/>
    <allow receive_sender="*"/>
  </policy>
</busconfig>`;

/**
 * Starts a session bus with an unlocked GNOME Keyring, both inside the sandbox, and has the sandbox's programs use
 * them in place of a passphrase. Stopping it and starting another is like logging out and in.
 */
export async function startKeyring(sandbox: Sandbox) {
  const runtime = join(sandbox.dir, "run");
  const config = join(runtime, "bus.conf");
  mkdirSync(runtime, { recursive: true, mode: 0o700 });
  writeFileSync(config, busConfig(join(runtime, "bus")));
  Object.assign(sandbox.env, { XDG_RUNTIME_DIR: runtime, PATCHBAY_PASSPHRASE: undefined });

  const bus = sandbox.start("dbus-daemon", ["--nofork", "--print-address", `--config-file=${config}`]);
  sandbox.env.DBUS_SESSION_BUS_ADDRESS = await bus.until(
    "the bus",
    () => /^(unix:.*)\n/m.exec(bus.output)?.[1],
  );

  const daemon = sandbox.start("sh", [
    "-c",
    "exec gnome-keyring-daemon --foreground --unlock --components=secrets <<END\nlogin password\nEND",
  ]);
  const question = ["/", "org.freedesktop.DBus.NameHasOwner", "string:org.freedesktop.secrets"];
  await daemon.until("the keyring", async () => {
    const asked = ["--print-reply", "--dest=org.freedesktop.DBus", ...question];
    return (await run("dbus-send", asked, { env: sandbox.env })).stdout.includes("true");
  });
  return {
    async stop() {
      await daemon.stop();
      await bus.stop();
    },
  };
}
