import "@fontsource/inter/400.css";
import "@fontsource/inter/500.css";
import "@fontsource/inter/600.css";
import "@fontsource/inter/700.css";
import "refundkit/styles.css";
import "../stories/support/page.css";
import type { Preview } from "@storybook/react-vite";
import { globalTypes, initialGlobals, withToolbars } from "./toolbars.js";

const preview: Preview = {
  globalTypes,
  initialGlobals,
  // Storybook's object control writes JSON, which throws on the bigint in a price, a plan or an item.
  argTypesEnhancers: [
    ({ argTypes, initialArgs }) => {
      const objects = Object.keys(initialArgs).filter((name) => typeof initialArgs[name] === "object");
      const uneditable = objects.map((name) => [name, { name, ...argTypes[name], control: { disable: true } }]);
      return { ...argTypes, ...Object.fromEntries(uneditable) };
    },
  ],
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
