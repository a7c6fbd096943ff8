import { findProgram } from "./processes";

/** The installed Chromium, kept on loopback whatever a page links to. */
export const launchOptions = {
  executablePath: findProgram("chromium", "chromium-browser", "google-chrome"),
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
  ],
};

/** The same for the tests, which take a third less time in the headless shell. */
export const testLaunchOptions = {
  ...launchOptions,
  executablePath: findProgram("chromium-headless-shell") ?? launchOptions.executablePath,
};
