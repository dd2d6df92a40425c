import { Box, Button, Flex, Group, Stack, Text, UnstyledButton } from "@mantine/core";
import { IconPhotoDown } from "@tabler/icons-react";
import { useMemo, useState } from "react";
import { fixed } from "@/analysis/format";
import { type Picture, usePicture } from "@/api/layout";
import { download } from "@/ui/download";
import { cycle, LIGHT } from "@/ui/figure/look";
import { Section } from "@/ui/Page";
import { Loaded } from "@/ui/states";

// A core has more blocks than a chart has series. The die stays white in both themes, as in print.
const COLOURS = [
  ...LIGHT.palette.slice(0, -1),
  "#44aa99",
  "#ee7733",
  "#aa4499",
  "#999933",
  "#6699cc",
  "#774411",
  "#aacc66",
  "#661133",
];
const FIXED_COLOURS: Record<string, string> = {
  "clock tree": "#000000",
  "taps and diodes": "#b8bec7",
};

function drawn({ height, blocks }: Picture) {
  let next = 0;
  return Object.entries(blocks).map(([name, cells]) => ({
    name,
    colour: FIXED_COLOURS[name] ?? cycle(COLOURS, next++),
    area: cells.reduce((sum, [, , dx, dy]) => sum + dx * dy, 0),
    path: cells.map(([x, y, dx, dy]) => `M${x} ${height - y}h${dx}v${-dy}h${-dx}z`).join(""),
  }));
}

type Block = ReturnType<typeof drawn>[number];

/** The die with its legend beside it, as a file that stands alone. */
function asFile(picture: Picture, blocks: Block[]): string {
  const { width, height } = picture;
  const line = height / Math.max(blocks.length + 1, 24);
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const add = (tag: string, attributes: Record<string, string | number>, words = "") => {
    const element = svg.appendChild(document.createElementNS(svg.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
    element.textContent = words;
  };
  // In micrometres, since some viewers cap the size of type.
  const um = (nm: number) => nm / 1000;
  const label = (words: string, row: number, indent: number) =>
    add(
      "text",
      { x: um(width + indent * line), y: um((row + 0.75) * line), "font-size": um(0.7 * line) },
      words,
    );
  svg.setAttribute("viewBox", `0 0 ${um(width + 10 * line)} ${um(height)}`);
  svg.setAttribute("font-family", "Helvetica, Arial, sans-serif");
  add("rect", {
    width: um(width),
    height: um(height),
    fill: "#fff",
    stroke: "#000",
    "stroke-width": um(line / 30),
  });
  label(sizeOf(picture), 0, 0.6);
  blocks.forEach(({ name, colour, path }, index) => {
    add("path", { d: path, fill: colour, transform: "scale(0.001)" });
    const side = um(0.7 * line);
    add("rect", {
      x: um(width + 0.6 * line),
      y: um((index + 1.15) * line),
      width: side,
      height: side,
      fill: colour,
    });
    label(name, index + 1, 1.6);
  });
  return new XMLSerializer().serializeToString(svg);
}

const sizeOf = ({ width, height }: Picture) =>
  `${fixed(width / 1000, 1)} × ${fixed(height / 1000, 1)} µm`;

function Die({ picture, name }: { picture: Picture; name: string }) {
  const blocks = useMemo(() => drawn(picture), [picture]);
  const [chosen, choose] = useState<string>();
  const total = blocks.reduce((sum, { area }) => sum + area, 0);
  const save = () =>
    download(`${name}.svg`, new Blob([asFile(picture, blocks)], { type: "image/svg+xml" }));
  return (
    <Section
      title="Cells by block"
      help={`The die is ${sizeOf(picture)}. Choose a block to see it alone.`}
      actions={
        <Button
          size="xs"
          variant="default"
          flex="none"
          leftSection={<IconPhotoDown size={15} />}
          onClick={save}
        >
          Save as SVG
        </Button>
      }
    >
      <Flex gap="md" direction={{ base: "column", sm: "row" }}>
        <Box flex={1} miw={0}>
          <svg
            role="img"
            aria-label="The placed cells, coloured by block"
            viewBox={`0 0 ${picture.width} ${picture.height}`}
            style={{ display: "block", background: "#fff", outline: "1px solid #8c939d" }}
          >
            {blocks.map(({ name, colour, path }) => (
              <path key={name} d={path} fill={colour} opacity={(chosen ?? name) === name ? 1 : 0.1}>
                <title>{name}</title>
              </path>
            ))}
          </svg>
        </Box>
        <Stack gap={2} w={190} flex="none">
          {blocks.map(({ name, colour, area }) => (
            <UnstyledButton
              key={name}
              py={2}
              aria-pressed={chosen === name}
              onClick={() => choose(chosen === name ? undefined : name)}
            >
              <Group gap={8} wrap="nowrap">
                <Box w={12} h={12} bg={colour} bd="1px solid #8c939d" flex="none" />
                <Text size="sm" fw={chosen === name ? 700 : 400} flex={1} className="wrap-anywhere">
                  {name}
                </Text>
                <Text size="xs" c="dimmed">
                  {fixed((100 * area) / total, 1)}%
                </Text>
              </Group>
            </UnstyledButton>
          ))}
        </Stack>
      </Flex>
    </Section>
  );
}

export function LayoutPicture({ stepKey, name }: { stepKey: string; name: string }) {
  return (
    <Loaded query={usePicture(stepKey)} what="the picture">
      {(picture) => <Die picture={picture} name={name} />}
    </Loaded>
  );
}
