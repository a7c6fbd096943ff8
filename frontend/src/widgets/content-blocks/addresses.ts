export const isWebAddress = (url: string) => /^https?:\/\//i.test(url);

// Brackets count only in pairs, and a sentence's last mark is not part of the address.
const address =
  /(\bhttps?:\/\/(?:[^\s<>"`()[\]]|\([^\s()]{0,200}\)|\[[^\s[\]]{0,200}\])*(?:[^\s<>"`()[\].,;:!?'*]|\([^\s()]{0,200}\)))/i;

/** Text in pieces, of which every second one is an http or https address. */
export const splitAtAddresses = (text: string) => text.split(address);
