export interface Rankable {
  id: string;
  /** Lower-case text to search, the most telling words first. */
  text: string;
}

/** How well one word matches: at a word's start, inside a word, as scattered letters, or (0) not at all. */
function scoreWord(text: string, word: string): number {
  const at = text.indexOf(word);
  if (at === 0) return 100;
  if (at > 0) return /[\p{L}\p{N}]/u.test(text.charAt(at - 1)) ? 50 : 80;
  let end = 0;
  for (const letter of word) {
    end = text.indexOf(letter, end) + 1;
    if (end === 0) return 0;
  }
  return (30 * word.length) / end;
}

/** The items that match every word of the query, best first. Among equals the recent lead. */
export function rank<Item extends Rankable>(items: Item[], query: string, recents: string[]): Item[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const recency = new Map(recents.map((id, age) => [id, 1 + 9 / (age + 1)]));
  const scored: { item: Item; score: number }[] = [];
  for (const item of items) {
    const scores = words.map((word) => scoreWord(item.text, word));
    if (scores.includes(0)) continue;
    const brevity = words.length > 0 ? 1 / item.text.length : 0;
    scored.push({
      item,
      score: scores.reduce((sum, score) => sum + score, brevity + (recency.get(item.id) ?? 0)),
    });
  }
  return scored.sort((a, b) => b.score - a.score).map(({ item }) => item);
}
