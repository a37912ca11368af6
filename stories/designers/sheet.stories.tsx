import type { Meta, StoryObj } from "@storybook/react-vite";
import * as sheets from "../support/sheets.js";

export default { title: "Designers/Sheet" } satisfies Meta;

export const EveryComponent: StoryObj = { render: () => <sheets.EveryComponent /> };
export const EverySample: StoryObj = { render: () => <sheets.EverySample /> };
export const EveryReason: StoryObj = { render: () => <sheets.EveryReason /> };
