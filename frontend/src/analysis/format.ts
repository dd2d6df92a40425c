const formats = new Map<number, Intl.NumberFormat>();

export function fixed(value: number, decimals: number): string {
  let format = formats.get(decimals);
  if (!format) {
    format = new Intl.NumberFormat("en-US", {
      minimumFractionDigits: decimals,
      maximumFractionDigits: decimals,
      signDisplay: "negative",
    });
    formats.set(decimals, format);
  }
  return format.format(value);
}

/** Counts in full; anything else to four significant digits, so that small never reads as 0. */
export function formatNumber(value: number): string {
  if (Number.isInteger(value)) return fixed(value, 0);
  const magnitude = Math.floor(Math.log10(Math.abs(value)));
  return magnitude < -6 ? value.toExponential(2) : fixed(value, Math.max(0, 3 - magnitude));
}

/** In full, so that the ticks of one axis read alike. */
export function tickLabel(value: number): string {
  return value.toLocaleString("en-US", { maximumSignificantDigits: 10, signDisplay: "negative" });
}

export function signed(value: number, decimals: number): string {
  const text = fixed(value, decimals);
  return value > 0 && /[1-9]/.test(text) ? `+${text}` : text;
}

export function count(amount: number, noun: string): string {
  return `${fixed(amount, 0)} ${noun}${amount === 1 ? "" : "s"}`;
}

export function formatDuration(seconds: number): string {
  if (seconds < 10) return `${fixed(seconds, 1)} s`;
  if (seconds < 90) return `${Math.round(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${fixed(bytes / 1024 ** power, power ? 1 : 0)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

export function formatDate(iso: string): string {
  return new Date(iso).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
}

/** `clock_gating` as "Clock gating". */
export function humanise(name: string): string {
  const words = name.replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;
