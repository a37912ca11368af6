import "./examples.css";
import type { Meta, StoryObj } from "@storybook/react-vite";
import { type ReactElement, type ReactNode, useState } from "react";
import { ListingCard, PurchaseModal, RefundButton } from "refundkit";
import { checkVocabulary } from "refundkit/core";
import { artOf, type PrintName } from "../support/art.js";
import { ENGLISH } from "../support/note.js";
import { ether, print, sampleOf } from "../support/samples.js";

// The pictures in the pages beside this file. Each "don't" is a mock-up, since the kit cannot be made to do it.
export default { title: "Do and don’t/Examples", tags: ["!dev"] } satisfies Meta;

function Verdicts({ good, bad }: { good: ReactNode; bad: ReactNode }): ReactElement {
  return (
    <div className="columns">
      <div className="stack verdict" data-verdict="do">
        <strong>Do</strong>
        {good}
      </div>
      <div className="stack verdict" data-verdict="dont" {...ENGLISH}>
        <strong>Don’t</strong>
        {bad}
      </div>
    </div>
  );
}

function BareCard({ name }: { name: PrintName }): ReactElement {
  return (
    <div className="mock">
      <img src={artOf(name)} alt="" />
      <strong>{name}</strong>
      0.08 ETH
    </div>
  );
}

export const TermsFirst: StoryObj = {
  render: () => (
    <Verdicts
      good={<PurchaseModal inline open {...sampleOf("listed")} price={ether(0.08)} />}
      bad={
        <div className="mock">
          <strong>Dune #42 is yours!</strong>
          You paid 0.08 ETH. By the way, it can’t be returned.
        </div>
      }
    />
  ),
};

export const NoLateButton: StoryObj = {
  render: () => (
    <Verdicts
      good={<RefundButton {...sampleOf("expired")} />}
      bad={
        <div className="row">
          <button className="host-button">Request return</button>
          <span>Three days late, so it can only fail.</span>
        </div>
      }
    />
  ),
};

export const DistinctCards: StoryObj = {
  render: () => (
    <Verdicts
      good={
        <div className="pair">
          <ListingCard {...sampleOf("listed")} price={ether(0.08)} />
          <ListingCard {...sampleOf("nonRefundable", print("Slate", 88))} price={ether(0.08)} />
        </div>
      }
      bad={
        <div className="pair">
          <BareCard name="Dune" />
          <BareCard name="Slate" />
        </div>
      }
    />
  ),
};

export const Vocabulary: StoryObj = {
  render: function Checker() {
    const [text, setText] = useState("Non-refundable token state. Execute refund() before the refund window epoch.");
    const violations = checkVocabulary(text);
    return (
      <div className="stack" {...ENGLISH}>
        <label className="stack">
          <span className="caption">Your wording</span>
          <textarea className="field" rows={3} value={text} onChange={(event) => setText(event.target.value)} />
        </label>
        <div className="stack" role="status">
          {violations.map(({ message }, index) => (
            <div key={index}>{message}</div>
          ))}
          {!violations.length && !!text.trim() && "No jargon found. The check knows English only."}
        </div>
      </div>
    );
  },
};
