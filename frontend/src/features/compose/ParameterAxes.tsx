import { Box, CloseButton, Group, Select } from "@mantine/core";
import type { Parameter, Scalar } from "@/api/types";
import { Numbers, Picks, withHelp } from "@/ui/fields/fields";
import { parseIntegers } from "@/ui/fields/sizes";
import type { Assignments } from "./draft";

interface Props {
  prompt: string;
  offered: Record<string, Parameter>;
  value: Assignments;
  onChange: (value: Assignments) => void;
}

function choicesOf(parameter: Parameter): Scalar[] {
  return typeof parameter.default === "boolean" ? [false, true] : parameter.choices;
}

/** Parameters from a manifest, each with the values to sweep. */
export function ParameterAxes({ prompt, offered, value, onChange }: Props) {
  const unused = Object.entries(offered).filter(([name]) => !(name in value));
  const add = (name: string) => {
    const parameter = offered[name];
    if (parameter)
      onChange({
        ...value,
        [name]: choicesOf(parameter).length === 2 ? choicesOf(parameter) : [parameter.default],
      });
  };
  return (
    <>
      {Object.entries(value).map(([name, values]) => {
        const parameter = offered[name];
        const choices = parameter ? choicesOf(parameter) : (values as Scalar[]);
        const field = { label: name, help: parameter?.help, otherwise: "Left as it is" };
        const set = (chosen: Assignments[string]) => onChange({ ...value, [name]: chosen });
        const others = Object.fromEntries(
          Object.entries(value).filter(([other]) => other !== name),
        );
        return (
          <Group key={name} gap="xs" wrap="nowrap" align="flex-start">
            <Box flex={1} miw={0}>
              {choices.length || !parameter ? (
                <Picks
                  {...field}
                  options={choices.map((choice) => ({ value: String(choice) }))}
                  value={values.map(String)}
                  onChange={(chosen) =>
                    set(
                      chosen.map(
                        (text) => choices.find((choice) => String(choice) === text) ?? text,
                      ),
                    )
                  }
                />
              ) : (
                <Numbers {...field} value={values} parse={parseIntegers} onChange={set} />
              )}
            </Box>
            <CloseButton
              mt={29}
              aria-label={`Stop sweeping ${name}`}
              onClick={() => onChange(others)}
            />
          </Group>
        );
      })}
      {unused.length > 0 && (
        <Select
          {...withHelp(unused.map(([name, { help }]) => ({ value: name, help })))}
          key={unused.length}
          size="xs"
          maw={420}
          aria-label={prompt}
          placeholder={prompt}
          searchable
          value={null}
          onChange={(name) => name && add(name)}
        />
      )}
    </>
  );
}
