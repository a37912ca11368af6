import type { Meta, StoryContext } from "@storybook/react-vite";
import type { ReactElement } from "react";
import type { RefundAmount, RefundPlan, RefundState } from "refundkit";
import { type RefundSample, samplePlans, sampleStates } from "refundkit/testing";
import { Note } from "./note.js";
import { DAY, ether, NOW, PRICE_CONTROL, type SampleName, sampleOf } from "./samples.js";

/** The controls that stand for the item and its chain. They are not props. */
interface SampleArgs {
  sample?: SampleName;
  name?: string;
  price?: number;
  deadlineInDays?: number;
  plan?: keyof typeof samplePlans;
}

export type Sampled<Props> = Omit<Props, keyof SampleArgs> & SampleArgs;

interface Scene {
  price: RefundAmount;
  plan: RefundPlan;
  /** A docs page shows many popups at once, so there they stay open and in place. */
  isDocs: boolean;
}

interface Options {
  /** What a developer writes besides `item` and the chosen props: more props, and the children. */
  code?: [props: string, children?: string];
  /** Those of the item's controls that this component shows. */
  shows: (keyof SampleArgs)[];
  stage?: string;
  /** It says why a return was rejected. */
  tellsRejection?: boolean;
}

const category = "The sample";
const SAMPLE_CONTROLS = {
  sample: { control: "select", options: Object.keys(sampleStates), description: "One of `sampleStates`." },
  name: { control: "text", description: "The item’s name." },
  price: { ...PRICE_CONTROL, description: "The item’s price. Here in ETH." },
  deadlineInDays: {
    control: { type: "range", min: 0.25, max: 60, step: 0.25 },
    description: "How far off the deadline is: ahead while returns are open, and behind once they have closed.",
  },
  plan: {
    control: "select",
    options: Object.keys(samplePlans),
    description: "What the dry run found. Here one of `samplePlans`.",
  },
};

/** What the components' stories share: controls that pick one of `sampleStates`, and change its item. */
export function sampled<Props>(
  component: string,
  show: (props: Props, scene: Scene) => ReactElement,
  { code, shows, stage = "", tellsRejection }: Options,
): Pick<Meta, "render" | "argTypes" | "parameters"> {
  const controls = ["sample" as const, ...shows].map((name) => [
    name,
    { ...SAMPLE_CONTROLS[name], table: { category } },
  ]);
  return {
    render(
      { sample = "open", name, price, deadlineInDays, plan = "full", ...props }: SampleArgs,
      { viewMode }: Pick<StoryContext, "viewMode">,
    ) {
      const amount = ether(price ?? 0.08);
      const subject = changed(sampleOf(sample), { name, deadlineInDays }, price === undefined ? undefined : amount);
      const scene = { price: amount, plan: planFor(samplePlans[plan], subject, amount), isDocs: viewMode === "docs" };
      const isRejected = (subject.state as RefundState).status === "rejected";
      // A new key, so that a prop such as `defaultOpen` takes effect.
      const key = Object.values(props)
        .filter((value) => typeof value === "boolean")
        .join();
      return (
        <div className="stack">
          <div key={key} className={`stage ${stage}`}>
            {show({ ...subject, ...props } as Props, scene)}
          </div>
          {isRejected && !tellsRejection && (
            <Note>The strip tells of a rejection. This shows the item as it now stands, as is meant.</Note>
          )}
        </div>
      );
    },
    argTypes: Object.fromEntries(controls),
    parameters: {
      docs: {
        source: { language: "tsx", transform: (_: string, { args }: StoryContext) => codeOf(component, args, code) },
      },
    },
  };
}

function changed(sample: RefundSample, { name, deadlineInDays }: SampleArgs, price?: RefundAmount): RefundSample {
  const item = { ...sample.item, name: name || sample.item.name };
  if (typeof sample.state === "string") return { ...sample, item };
  const state = { ...sample.state };
  const { deadline, status } = state.window;
  if (deadline && deadlineInDays) {
    const at = NOW + (status === "open" ? deadlineInDays : -deadlineInDays) * DAY;
    state.window = { ...state.window, deadline: { ...deadline, at } };
  }
  for (const sum of ["quote", "payout", "paid"] as const) {
    const old = (state as Partial<Record<typeof sum, RefundAmount>>)[sum];
    if (price && old) Object.assign(state, { [sum]: scaled(old, price) });
  }
  return { ...sample, item, state };
}

/** The samples' sums are for a price of 0.08 ETH. */
function scaled<Amount extends RefundAmount | null | undefined>(amount: Amount, price: RefundAmount): Amount {
  return amount && { ...amount, value: (amount.value * price.value) / ether(0.08).value };
}

function planFor(plan: RefundPlan, { item }: RefundSample, price: RefundAmount): RefundPlan {
  const calls = plan.calls.map((call) => ({
    ...call,
    lines: call.lines.map((line) => (line.item.tokenId === item.tokenId ? { ...line, item } : line)),
    payout: scaled(call.payout, price),
    quoted: scaled(call.quoted, price),
  }));
  return { ...plan, calls };
}

/** The live form, which is what an app uses: the sample's state comes from the chain there. */
function codeOf(component: string, args: Record<string, unknown>, [more, children]: Options["code"] = [""]): string {
  const chosen = Object.entries(args).flatMap(([prop, value]) => {
    if (prop in SAMPLE_CONTROLS || prop === "defaultOpen" || !["string", "boolean"].includes(typeof value)) return [];
    return value === true ? prop : `${prop}=${value === false ? "{false}" : JSON.stringify(value)}`;
  });
  const tag = [component, "item={item}", more, ...chosen].filter(Boolean).join(" ");
  const element = children ? `<${tag}>\n  ${children}\n</${component}>` : `<${tag} />`;
  return `import { ${component} } from "refundkit";\n\n${element}`;
}
