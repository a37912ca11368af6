import type { Preview } from "@storybook/react-vite";

type Enhancer = NonNullable<Preview["argTypesEnhancers"]>[number];

// The sample sets the first three. The others need code around them, or show nothing.
const NO_CONTROL = ["item", "state", "now", "asChild", "open", "note"];
const DEFAULT = /\s*Default: (.+?)\.?$/s;

/** Offers only controls that a designer can turn safely, and moves a doc comment's default to its column. */
export const tidyControls: Enhancer = ({ argTypes, initialArgs }) => {
  const names = new Set([...Object.keys(argTypes), ...Object.keys(initialArgs)]);
  // The sample's controls have a category, and lead: they are what a designer comes for.
  const leading = [...names].filter((name) => argTypes[name]?.table?.category);
  const tidied = [...new Set([...leading, ...names])].map((name) => {
    const argType = { name, ...argTypes[name] };
    const isPlain = ["boolean", "string", "number", "enum"].includes(argType.type?.name ?? typeof initialArgs[name]);
    const { type: control } = (argType.control ?? {}) as { type?: string };
    // Storybook's object control writes JSON, which can hold neither a bigint nor an element.
    const isSafe = (isPlain || (control && control !== "object")) && !NO_CONTROL.includes(name);
    const summary = argType.description?.match(DEFAULT)?.[1]?.replaceAll("`", "");
    const description = argType.description?.replace(DEFAULT, "");
    const type = { summary: argType.table?.type?.summary?.replace(/^ReactElement<.*/, "ReactElement") };
    const table = {
      ...(leading.length > 0 && { category: "Props" }),
      ...argType.table,
      type,
      ...(summary && { defaultValue: { summary } }),
    };
    return [name, { ...argType, description, table, ...(!isSafe && { control: { disable: true } }) }];
  });
  return Object.fromEntries(tidied);
};
