import { expect, test } from "vitest";
import { errorPlaces } from "./errorPlaces";

test.each([
  [
    "Compiling my prog (1).c failed: sub dir/my prog (1).c:1:24: error: no\nsub dir/b.h:2:3: error: x",
    ["sub dir/my prog (1).c 1 error: no", "sub dir/b.h 2 error: x"],
    "Compiling my prog (1).c failed:",
  ],
  [
    "Linking failed: a.c.o: in function `f':\n./my prog (1).c:2: undefined reference to `g'",
    ["my prog (1).c 2 undefined reference to `g'"],
    "Linking failed: a.c.o: in function `f':",
  ],
  [
    "größe, v2.0.sv:3: a latch: see b.sv:4: here",
    ["größe, v2.0.sv 3 a latch: see b.sv:4: here"],
    "",
  ],
  ["a trap at pc 0x100400 (main+0x4)", [], "a trap at pc 0x100400 (main+0x4)"],
])("a file is named in full: %s", (error, expected, others) => {
  const { places, rest } = errorPlaces(error);
  expect(places.map(({ file, line, message }) => `${file} ${line} ${message}`)).toEqual(expected);
  expect(rest).toBe(others);
});
