const mostCharacters = 8_000_000;

/** The values behind a text box's own undo and redo, which bring back only the text that it showed. */
export class EarlierValues {
  private past: string[] = [];
  private undone: string[] = [];

  noteEdit(before: string, after: string) {
    this.undone = [];
    // Until there is a "\r", the box's text says all.
    if (this.past.length === 0 && !before.includes("\r") && !after.includes("\r")) return;
    this.past.push(before);
    let characters = 0;
    const tooOld = this.past.findLastIndex((value) => {
      characters += value.length;
      return characters > mostCharacters;
    });
    this.past.splice(0, Math.min(tooOld + 1, this.past.length - 1));
  }

  undo(current: string, isShown: (value: string) => boolean) {
    return travel(this.past, this.undone, current, isShown);
  }

  redo(current: string, isShown: (value: string) => boolean) {
    return travel(this.undone, this.past, current, isShown);
  }
}

/** A box undoes a run of keys at once, so this may pass several values. */
function travel(from: string[], to: string[], current: string, isShown: (value: string) => boolean) {
  const at = from.findLastIndex(isShown);
  if (at < 0) return undefined;
  const [found, ...passed] = from.splice(at);
  to.push(current, ...passed.reverse());
  return found;
}
