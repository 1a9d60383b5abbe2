import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  resolve: { tsconfigPaths: true },
  // MapLibre alone is about 1 MB. It is loaded on demand, so the sign-in page and the rating sheet open without it.
  build: { chunkSizeWarningLimit: 1500, reportCompressedSize: false },
  worker: { format: "es" },
  server: { proxy: { "/api": { target: "http://127.0.0.1:8000", ws: true } } },
});
