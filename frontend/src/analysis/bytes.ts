export function toHex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function fromHex(hex: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}

/** The bytes as text, if they are UTF-8 with no control character but tabs and line ends. */
export function asText(bytes: Uint8Array): string | undefined {
  const text = new TextDecoder().decode(bytes);
  return /[^\P{Cc}\t\r\n]|\uFFFD/u.test(text) ? undefined : text;
}

/** The offset at which two byte strings part, or at which the shorter ends. */
export function firstDifference(a: Uint8Array, b: Uint8Array): number | undefined {
  const offset = a.findIndex((byte, index) => byte !== b[index]);
  if (offset >= 0) return offset;
  return a.length === b.length ? undefined : a.length;
}
