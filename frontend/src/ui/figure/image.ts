/** A figure as a file for a paper: black on white, at the width it will be printed. */
import fontUrl from "@expo-google-fonts/arimo/400Regular/Arimo_400Regular.ttf?url";
import { type Figure, headingOf } from "@/analysis/figure";
import { partsOf } from "@/analysis/figures/parts";
import { draw } from "./draw";
import { init } from "./echarts";
import { wrap } from "./frame";
import { PRINT } from "./look";
import { withResolution } from "./png";

export type ImageFormat = "svg" | "pdf" | "png";

const UNITS_PER_POINT = 2;
/** In points. With a caption, this fits the shortest of the usual pages. */
const PAGE_HEIGHT = 490;
const PNG_DPI = 600;
const TALLEST_CANVAS = 16_000;
const NOTE_LOOK = { ...PRINT, fontSize: 12 };
const NOTE_LINE = 15;

let font: Promise<ArrayBuffer> | undefined;

/** Text is measured in the font that the PDF embeds; it has Helvetica's widths. */
async function loadFont(): Promise<ArrayBuffer> {
  font ??= fetch(fontUrl).then(async (reply) => {
    const bytes = await reply.arrayBuffer();
    document.fonts.add(await new FontFace("Arimo", bytes).load());
    return bytes;
  });
  return font.catch((error: unknown) => {
    font = undefined;
    throw error;
  });
}

function noteLines(figure: Figure, width: number): string[] {
  return [`${headingOf(figure)}.`, ...figure.notes].flatMap((note) =>
    wrap(note, width - 8, NOTE_LOOK),
  );
}

function heightOf(figure: Figure, points: number): number {
  const width = points * UNITS_PER_POINT;
  const { height } = draw(figure, { look: PRINT, width, selected: new Set() });
  return (height + noteLines(figure, width).length * NOTE_LINE) / UNITS_PER_POINT;
}

function renderSvg(figure: Figure, points: number) {
  const width = points * UNITS_PER_POINT;
  const drawing = draw(figure, { look: PRINT, width, selected: new Set() });
  const plotHeight = Math.ceil(drawing.height);
  const chart = init(document.createElement("div"), null, {
    renderer: "svg",
    width,
    height: plotHeight,
  });
  chart.setOption(drawing.option);
  const source = chart.renderToSVGString();
  chart.dispose();

  const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  // Only browsers know dominant-baseline; the PDF writer and drawing programs would shift the text.
  for (const text of svg.querySelectorAll("[dominant-baseline=central]")) {
    text.removeAttribute("dominant-baseline");
    text.setAttribute("dy", "0.35em");
  }
  const notes = noteLines(figure, width);
  notes.forEach((note, line) => {
    const text = document.createElementNS(svg.namespaceURI, "text");
    text.setAttribute("x", "4");
    text.setAttribute("y", String(plotHeight + (line + 1) * NOTE_LINE));
    text.setAttribute("style", `font-size:${NOTE_LOOK.fontSize}px;font-family:${PRINT.font}`);
    text.textContent = note;
    svg.append(text);
  });
  const height = plotHeight + notes.length * NOTE_LINE + 6;
  svg.querySelector(":scope > rect")?.setAttribute("height", String(height));
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.setAttribute("width", `${points}pt`);
  svg.setAttribute("height", `${height / UNITS_PER_POINT}pt`);
  return { svg, width: points, height: height / UNITS_PER_POINT };
}

type Rendered = ReturnType<typeof renderSvg>;

async function toPdf({ svg, width, height }: Rendered, fontBytes: ArrayBuffer): Promise<Blob> {
  const [{ jsPDF }, { svg2pdf }] = await Promise.all([import("jspdf"), import("svg2pdf.js")]);
  const pdf = new jsPDF({
    unit: "pt",
    format: [width, height],
    orientation: width > height ? "landscape" : "portrait",
    putOnlyUsedFonts: true,
    compress: true,
  });
  const binary = Array.from(new Uint8Array(fontBytes), (byte) => String.fromCharCode(byte));
  pdf.addFileToVFS("Arimo.ttf", btoa(binary.join("")));
  pdf.addFont("Arimo.ttf", "Arimo", "normal");
  pdf.setFont("Arimo");
  await svg2pdf(svg, pdf, { width, height });
  return pdf.output("blob");
}

async function toPng({ svg, width, height }: Rendered): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
  await image.decode();
  const dpi = Math.min(PNG_DPI, Math.floor((TALLEST_CANVAS * 72) / height));
  const canvas = new OffscreenCanvas(
    Math.round((width * dpi) / 72),
    Math.round((height * dpi) / 72),
  );
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  const bytes = new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
  return new Blob([withResolution(bytes, dpi)], { type: "image/png" });
}

/** One file, or one for each part of a figure that is taller than a page. `points` is the printed width. */
export async function figureImages(figure: Figure, format: ImageFormat, points: number) {
  const fontBytes = await loadFont();
  const images = [];
  for (const part of partsOf(figure, (each) => heightOf(each, points), PAGE_HEIGHT)) {
    const rendered = renderSvg(part, points);
    if (format === "pdf") images.push(await toPdf(rendered, fontBytes));
    else if (format === "png") images.push(await toPng(rendered));
    else
      images.push(
        new Blob([new XMLSerializer().serializeToString(rendered.svg)], { type: "image/svg+xml" }),
      );
  }
  return images;
}
