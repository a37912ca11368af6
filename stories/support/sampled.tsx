import type { Meta, StoryContext } from "@storybook/react-vite";
import type { ReactElement } from "react";
import { sampleStates } from "refundkit/testing";
import { type SampleName, sampleOf } from "./samples.js";

export type Sampled<Props> = Props & { sample: SampleName };

const NO_CONTROL = { control: false } as const;

/** What the components' stories share: a `sample` control that picks one of `sampleStates`. */
export function sampled<Props>(
  name: string,
  show: (props: Props, context: Pick<StoryContext, "viewMode">) => ReactElement,
  stage = "",
): Pick<Meta<Sampled<Props>>, "render" | "argTypes" | "parameters"> {
  const sample = { control: "select", options: Object.keys(sampleStates), description: "One of `sampleStates`." };
  return {
    render: ({ sample, ...args }: Sampled<Props>, context: Pick<StoryContext, "viewMode">) => (
      <div className={`stage ${stage}`}>{show({ ...sampleOf(sample), ...args } as Props, context)}</div>
    ),
    argTypes: { sample, item: NO_CONTROL, state: NO_CONTROL, now: NO_CONTROL } as Meta<Sampled<Props>>["argTypes"],
    parameters: { docs: { source: { transform: (_: string, { args }: StoryContext) => sourceOf(name, args) } } },
  };
}

/** A docs page shows many dialogs at once, so there they stand in the page. */
export function openFor(viewMode: string): { open?: boolean; defaultOpen?: boolean; inline?: boolean } {
  return viewMode === "docs" ? { open: true, inline: true } : { defaultOpen: true };
}

function sourceOf(name: string, { sample, ...args }: Record<string, unknown>): string {
  const props = Object.entries(args).map(([prop, value]) => {
    if (typeof value === "string") return ` ${prop}="${value}"`;
    return value === true ? ` ${prop}` : ` ${prop}={${prop}}`;
  });
  return `<${name} {...sampleStates.${sample}}${props.join("")} />`;
}
