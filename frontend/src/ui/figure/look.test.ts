import { expect, test } from "vitest";
import { DARK, PRINT } from "./look";

/** CIE L*, which is what a grey print keeps of a colour. */
function lightness(hex) {
  const linear = [1, 3, 5].map(
    (at) => ((parseInt(hex.slice(at, at + 2), 16) / 255 + 0.055) / 1.055) ** 2.4,
  );
  return 116 * Math.cbrt(0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]) - 16;
}

test.each([PRINT, DARK])(
  "neighbouring colours differ in grey, and from $background",
  ({ palette, background }) => {
    const greys = palette.map(lightness);
    for (const [index, grey] of greys.entries()) {
      expect(Math.abs(grey - lightness(background))).toBeGreaterThan(20);
      if (index) expect(Math.abs(grey - greys[index - 1])).toBeGreaterThan(20);
    }
  },
);
