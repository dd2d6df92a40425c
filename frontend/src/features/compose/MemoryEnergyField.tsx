import { Numbers, Picks } from "@/ui/fields/fields";
import { parseNumbers } from "@/ui/fields/sizes";
import { type PartProps } from "./Part";

export function MemoryEnergyField({ catalog, sweep, edit }: PartProps) {
  const all = sweep.memory_energy ?? [];
  const named = all.filter((each) => typeof each === "string");
  const own = all.filter((each) => typeof each !== "string");
  const choices = (sweep.technology ?? [catalog.default_technology]).flatMap((name) =>
    Object.entries(catalog.technologies[name]?.memory_energy_choices ?? {}),
  );
  const parsePairs = (text: string) => {
    const numbers = parseNumbers(text);
    if (numbers.length % 2) throw new Error("Give a read and a write figure.");
    return numbers;
  };
  const pairs = (numbers: number[]) =>
    numbers.flatMap((read, index) =>
      index % 2 ? [] : [{ read_fj_per_bit: read, write_fj_per_bit: numbers[index + 1] ?? read }],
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
        value={own.flatMap((each) => [each.read_fj_per_bit, each.write_fj_per_bit])}
        parse={parsePairs}
        onChange={(numbers) => edit({ memory_energy: [...named, ...pairs(numbers)] })}
      />
    </>
  );
}
