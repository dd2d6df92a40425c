import { fileURLToPath } from "node:url";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  resolve: { alias: { "@": fileURLToPath(new URL("src", import.meta.url)) } },
  server: { proxy: { "/api": "http://127.0.0.1:8000" } },
  build: {
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
    // Fonts stay files, so that a strict content security policy can hold.
    assetsInlineLimit: 0,
    // jsPDF loads these only to print HTML, which the dashboard never does.
    rolldownOptions: { external: ["html2canvas", "dompurify", "canvg"] },
  },
  test: { include: ["src/**/*.test.ts"], maxWorkers: 1, isolate: false, testTimeout: 120_000 },
});
