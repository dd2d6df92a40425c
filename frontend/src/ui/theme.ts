import {
  Badge,
  Card,
  Checkbox,
  createTheme,
  type CSSVariablesResolver,
  InputWrapper,
  Menu,
  Modal,
  Notification,
  MultiSelect,
  NumberInput,
  Popover,
  Select,
  Tooltip,
} from "@mantine/core";

export const FONT = "'Inter Variable', system-ui, sans-serif";

export const theme = createTheme({
  fontFamily: FONT,
  headings: {
    fontFamily: FONT,
    fontWeight: "650",
    sizes: { h1: { fontSize: "1.4rem" }, h2: { fontSize: "1rem" }, h3: { fontSize: "0.9rem" } },
  },
  primaryColor: "brand",
  primaryShade: { light: 7, dark: 6 },
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  // prettier-ignore
  colors: {
    brand: ["#edf4ff", "#d9e6fb", "#b3ccf5", "#8fb7f5", "#7aa9f2", "#4583de", "#2a6bd0", "#1f5fbf", "#194f9f", "#123e80"],
    dark: ["#dde2ea", "#bcc3cf", "#a0a9b8", "#727c8c", "#394150", "#2d3441", "#232934", "#1a1f28", "#12161d", "#0c0f14"],
  },
  components: {
    InputWrapper: InputWrapper.extend({ styles: { required: { display: "none" } } }),
    Card: Card.extend({ defaultProps: { withBorder: true, padding: "md" } }),
    Badge: Badge.extend({ defaultProps: { variant: "light", tt: "none", fw: 600, radius: "sm" } }),
    Tooltip: Tooltip.extend({
      defaultProps: {
        multiline: true,
        maw: 380,
        events: { hover: true, focus: true, touch: true },
      },
    }),
    Select: Select.extend({ defaultProps: { allowDeselect: false, maxDropdownHeight: 340 } }),
    MultiSelect: MultiSelect.extend({ defaultProps: { maxDropdownHeight: 340 } }),
    NumberInput: NumberInput.extend({ defaultProps: { hideControls: true } }),
    Menu: Menu.extend({
      defaultProps: { shadow: "md", position: "bottom-end", withInitialFocusPlaceholder: false },
    }),
    Popover: Popover.extend({ defaultProps: { shadow: "md" } }),
    Modal: Modal.extend({ defaultProps: { closeButtonProps: { "aria-label": "Close" } } }),
    Notification: Notification.extend({
      defaultProps: { closeButtonProps: { "aria-label": "Close" } },
    }),
    Checkbox: Checkbox.extend({ defaultProps: { radius: "sm" } }),
  },
});

/** Mantine's own greys and tints fall short of the 4.5:1 contrast that small text needs. */
export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--page": "#f5f7fa",
    "--surface": "#ffffff",
    "--mantine-color-text": "#1a2230",
    "--mantine-color-dimmed": "#586273",
    "--mantine-color-placeholder": "#687283",
    "--mantine-color-error": "#b02525",
    "--mantine-color-red-filled": "#c92a2a",
    "--mantine-color-red-text": "#b02525",
    "--mantine-color-red-light-color": "#a61e1e",
    "--mantine-color-teal-text": "#076b4d",
    "--mantine-color-teal-light-color": "#065f44",
    "--mantine-color-yellow-light-color": "#754c00",
    "--mantine-color-gray-light-color": "#495260",
    "--mantine-color-brand-light-color": "#194f9f",
  },
  dark: {
    "--page": "#12161d",
    "--surface": "#1a1f28",
    "--mantine-color-dimmed": "#a0a9b8",
    "--mantine-color-placeholder": "#939dad",
    "--mantine-color-error": "#ff9b9b",
    "--mantine-color-red-filled": "#c92a2a",
    "--mantine-color-red-text": "#ff9b9b",
  },
});
