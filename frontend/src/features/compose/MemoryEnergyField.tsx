import { Numbers, Picks } from "@/ui/fields/fields";
import { parseDecimals, type Size, writtenOut } from "@/ui/fields/sizes";
import { isUnread, type Unread } from "@/ui/fields/unread";
import { type PartProps } from "./Part";

function parsePairs(text: string) {
  const numbers = writtenOut(parseDecimals(text));
  if (numbers.length % 2) throw new Error("Give a read and a write figure.");
  return numbers.flatMap((read, index) =>
    index % 2 ? [] : [{ read_fj_per_bit: read, write_fj_per_bit: numbers[index + 1] ?? read }],
  );
}

export function MemoryEnergyField({ catalog, sweep, edit }: PartProps) {
  const all = sweep.memory_energy ?? [];
  const named = all.filter((each) => typeof each === "string");
  const own = all.filter((each) => typeof each !== "string");
  const choices = (sweep.technology ?? [catalog.default_technology]).flatMap((name) =>
    Object.entries(catalog.technologies[name]?.memory_energy_choices ?? {}),
  );
  return (
    <>
      <Picks
        label="Memory energy"
        help="The SRAM's energy per bit."
        otherwise="The technology's own"
        options={[...new Map(choices)].map(([value, help]) => ({ value, help }))}
        value={named}
        onChange={(chosen) => edit({ memory_energy: [...chosen, ...own] })}
      />
      <Numbers
        label="Your own memory energy"
        help="Read, then write, in fJ/bit."
        otherwise="Such as 63.4, 41.4"
        value={own.flatMap((each): (Size | Unread)[] =>
          isUnread(each) ? [each] : [each.read_fj_per_bit, each.write_fj_per_bit],
        )}
        parse={parsePairs}
        onChange={(pairs) => edit({ memory_energy: [...named, ...pairs] })}
      />
    </>
  );
}
