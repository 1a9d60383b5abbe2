import { Badge, Button, createTheme, type CSSVariablesResolver, Modal, Table, Tooltip } from "@mantine/core";

export const theme = createTheme({
  fontFamily: '"Inter Variable", system-ui, sans-serif',
  primaryColor: "navy",
  primaryShade: { light: 7, dark: 6 },
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  headings: {
    fontWeight: "650",
    sizes: { h1: { fontSize: "1.375rem" }, h2: { fontSize: "0.9375rem" }, h3: { fontSize: "0.875rem" } },
  },
  // prettier-ignore
  colors: {
    navy: ["#eef4fd", "#dbe7f9", "#b5cdf2", "#9dbff2", "#7aa8ec", "#4380d8", "#2a66bd", "#1d54a3", "#17498f", "#11376d"],
    dark: ["#dde3ec", "#bcc5d3", "#a0abbc", "#8591a4", "#37414f", "#2b3441", "#202833", "#161c25", "#11161d", "#0b0f14"],
  },
  components: {
    Badge: Badge.extend({ defaultProps: { variant: "light", radius: "sm", tt: "none", fw: 600, flex: "none" } }),
    Button: Button.extend({ defaultProps: { fw: 550 } }),
    Modal: Modal.extend({
      defaultProps: { centered: true, closeButtonProps: { "aria-label": "Close" } },
      styles: { title: { fontWeight: 650, overflowWrap: "anywhere" } },
    }),
    Table: Table.extend({ defaultProps: { horizontalSpacing: 6, verticalSpacing: 6, tabularNums: true } }),
    Tooltip: Tooltip.extend({ defaultProps: { events: { hover: true, focus: true, touch: false }, openDelay: 300 } }),
  },
});

/** Mantine's greys and warm tints are too pale to read in sunlight; these reach a contrast of 4.5 to 1. */
export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--mantine-color-text": "#141b26",
    "--mantine-color-dimmed": "#515c6b",
    "--mantine-color-placeholder": "#6b7685",
    "--mantine-color-error": "#b3261e",
    "--mantine-color-red-filled": "#b3261e",
    "--mantine-color-red-light-color": "#9c1f18",
    "--mantine-color-yellow-light-color": "#6e4700",
    "--mantine-color-yellow-light": "#fdf3d6",
    "--mantine-color-teal-light": "#dcf2e9",
    "--mantine-color-teal-light-color": "#055c44",
    "--spana-surface": "#f3f5f8",
  },
  dark: {
    "--mantine-color-red-filled": "#b3261e",
    "--mantine-color-yellow-light": "#3a2c10",
    "--spana-surface": "#1d2530",
  },
});
