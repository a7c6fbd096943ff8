// Go's messages start in lower case, and many with a path or a name, whose case means something.
const openers = new Set(
  `a an another cannot choose could give invalid it its mend missing no none not nothing one only paste say
  that the their there these they this timed too two unexpected unknown what you your`.split(/\s+/),
);

/** The class that starts a message with a capital, if its first word is plain English. */
export const sentenceCase = (message: string | undefined) =>
  openers.has(/^[a-z]+(?= )/.exec(message ?? "")?.[0] ?? "") ? "first-letter:uppercase" : "";
