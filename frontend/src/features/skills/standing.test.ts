import { expect, test } from "vitest";
import type { SkillFile } from "@/api";
import { standingOf } from "./standing";

test.each<[SkillFile["state"][], boolean, string]>([
  [["unread", "unread"], false, "Not verified yet"],
  [["verified", "unread"], false, "1 of 2 verified"],
  [["verified", "verified"], false, "Verified"],
  [["verified", "differs", "unreadable"], false, "2 files failed"],
  [["unverifiable"], true, "Dynamic: no digests"],
  [["differs"], true, "1 file failed"],
])("a skill whose files are %j", (states, dynamic, text) => {
  const files = states.map((state) => ({ state }));
  expect(standingOf(files, dynamic).text).toBe(text);
});
