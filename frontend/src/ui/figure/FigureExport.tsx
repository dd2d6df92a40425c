import { Box, Button, Group, Modal, Select, Stack, Text } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { Figure } from "@/analysis/figure";
import { pgfplots } from "@/analysis/tex/pgfplots";
import { download, downloadZip } from "../download";
import { figureImages, type ImageFormat } from "./image";
import { PRINT } from "./look";

const WIDTHS = [
  { value: "252", label: "One column (89 mm)" },
  { value: "347", label: "LNCS text width (122 mm)" },
  { value: "425", label: "Thesis text width (150 mm)" },
  { value: "516", label: "Two columns (182 mm)" },
];
const FORMATS: ImageFormat[] = ["pdf", "svg", "png"];

interface Props {
  figure: Figure;
  /** Of the file, without its ending. */
  name: string;
  onClose: () => void;
}

export function FigureExport({ figure: live, name, onClose }: Props) {
  // What the preview shows is what is saved, even while results keep landing.
  const [figure] = useState(live);
  const [width, setWidth] = useState(252);
  const [previews, setPreviews] = useState<string[]>([]);
  const save = useMutation({
    async mutationFn(format: ImageFormat) {
      const images = await figureImages(figure, format, width);
      if (images.length === 1 && images[0]) return download(`${name}.${format}`, images[0]);
      const files = images.map(
        (image, index) => [`${name}-${index + 1}.${format}`, image] as const,
      );
      return downloadZip(`${name}-${format}.zip`, files);
    },
  });

  useEffect(() => {
    const made = figureImages(figure, "svg", width).then((images) =>
      images.map((image) => URL.createObjectURL(image)),
    );
    void made.then(setPreviews);
    return () => void made.then((urls) => urls.forEach((url) => URL.revokeObjectURL(url)));
  }, [figure, width]);

  return (
    <Modal opened onClose={onClose} title="Export figure" size={820}>
      <Stack gap="sm">
        <Group justify="space-between" align="flex-end">
          <Select
            label="Printed width"
            w={250}
            data={WIDTHS}
            value={String(width)}
            onChange={(value) => setWidth(Number(value))}
          />
          <Group gap="xs">
            {FORMATS.map((format) => (
              <Button
                key={format}
                variant={format === "pdf" ? "filled" : "default"}
                leftSection={<IconDownload size={16} />}
                loading={save.isPending && save.variables === format}
                onClick={() => save.mutate(format)}
              >
                {format.toUpperCase()}
              </Button>
            ))}
            <Button
              variant="default"
              leftSection={<IconDownload size={16} />}
              onClick={() => download(`${name}.tex`, pgfplots(figure, PRINT.palette))}
            >
              pgfplots
            </Button>
          </Group>
        </Group>
        <Box
          bg="var(--page)"
          p="md"
          mah="60vh"
          mih={260}
          tabIndex={0}
          role="region"
          aria-label="Preview"
          style={{ overflow: "auto" }}
        >
          <Stack align="center">
            {previews.map((url) => (
              <img
                key={url}
                src={url}
                alt={figure.title}
                style={{ width: width * 2, maxWidth: "100%" }}
              />
            ))}
          </Stack>
        </Box>
        <Text size="xs" c="dimmed">
          Text is 7 pt at this width. The PDF embeds its font, the PNG is 600 dpi, and pgfplots
          takes the width and font of your document.
          {previews.length > 1 &&
            ` To fit a page, this figure is in ${previews.length} parts, which are saved in one zip.`}
        </Text>
      </Stack>
    </Modal>
  );
}
