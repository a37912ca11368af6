import "@fontsource/inter/400.css";
import "@fontsource/inter/500.css";
import "@fontsource/inter/600.css";
import "@fontsource/inter/700.css";
import "refundkit/styles.css";
import "../stories/support/page.css";
import type { Preview } from "@storybook/react-vite";
import { tidyControls } from "./controls.js";
import { globalTypes, initialGlobals, withToolbars } from "./toolbars.js";

const preview: Preview = {
  globalTypes,
  initialGlobals,
  argTypesEnhancers: [tidyControls],
  decorators: [withToolbars],
  parameters: {
    layout: "fullscreen",
    controls: { expanded: true },
    options: {
      storySort: {
        method: "alphabetical",
        order: ["Start here", "Prototypes", "Designers", "Do and don’t", "Components"],
      },
    },
  },
};

export default preview;
