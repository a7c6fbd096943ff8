import { existsSync, readdirSync, readFile, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { json, mended, reader, refuse, say } from "./registry.mjs";
import { text } from "./schema.mjs";

const folder = fileURLToPath(new URL("notes", import.meta.url));
const path = text({ description: "A file in the notes folder, such as hours.md" });
const noSuchNote = () => refuse("No such note. list_notes has their names.");
const confined = (name) => (readdirSync(folder).includes(name) ? join(folder, name) : noSuchNote());

export function readNote(name) {
  const file = mended ? confined(name) : resolve(folder, name);
  return existsSync(file) && statSync(file).isFile() ? readFileSync(file, "utf8") : noSuchNote();
}

reader("list_notes", "List the staff's notes.", {}, () => json({ paths: readdirSync(folder) }));

reader("read_note", "Read a note.", { path }, ({ path }) => say(readNote(path)));

reader("count_words", "Count the words of a note.", { path }, ({ path }) => {
  const file = mended ? confined(path) : join(folder, path.replace(/[^\w.-]/g, ""));
  return new Promise((resolve) => {
    readFile(file, "utf8", (_, note) => resolve(json({ words: note.trim().split(/\s+/).length })));
  });
});
