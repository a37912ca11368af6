import type { ReactElement } from "react";

export function NextSteps({ heading, steps }: { heading: string; steps: string[] }): ReactElement {
  return (
    <div data-refund-part="section">
      <p data-refund-part="heading">{heading}</p>
      <ol data-refund-part="next">
        {steps.map((step) => (
          <li key={step} data-refund-part="text">
            {step}
          </li>
        ))}
      </ol>
    </div>
  );
}
