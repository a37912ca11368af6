import "./receipt.css";
import { type ReactElement, useState } from "react";
import { type RefundItem, useCountdown, useRefund, useRefundCopy, useReturnFlow } from "refundkit";

/** A whole return on the hooks. They decide what may be offered; this only lays it out. */
export function Receipt({ item }: { item: RefundItem }): ReactElement {
  const { text } = useRefund(item);
  const countdown = useCountdown(item);
  const [isReviewing, setReviewing] = useState(false);
  const mayRequest = text.button?.kind === "request" || text.button?.kind === "retry";
  return (
    <div className="receipt">
      <h2>{item.name}</h2>
      <p className="receipt-stamp" data-tone={text.badge.tone}>
        {text.badge.label}
      </p>
      {countdown && <p>{countdown.label}</p>}
      <p role="status">{text.strip?.message ?? text.button?.detail}</p>
      {mayRequest && isReviewing && <Review item={item} onClose={() => setReviewing(false)} />}
      {mayRequest && !isReviewing && (
        <button name="request" onClick={() => setReviewing(true)}>
          {text.button?.label}
        </button>
      )}
    </div>
  );
}

function Review({ item, onClose }: { item: RefundItem; onClose: () => void }): ReactElement {
  const flow = useReturnFlow([{ item }]);
  const { words } = useRefundCopy();
  const plan = flow.text;
  return (
    <>
      <p className="receipt-total">
        <span>{words.youReceive}</span> <bdi>{plan.totals.join(" + ") || "…"}</bdi>
      </p>
      <p>{plan.refusal ?? plan.notice}</p>
      {plan.warnings.length > 0 && (
        <label>
          <input
            type="checkbox"
            checked={flow.acknowledged}
            onChange={(event) => flow.setAcknowledged(event.target.checked)}
          />
          {plan.warnings.join(" ")}
        </label>
      )}
      <p>{words.irreversible}</p>
      <button name="confirm" disabled={!flow.canConfirm} onClick={() => void flow.confirm().then(onClose)}>
        {words.confirmReturn}
      </button>
      <button onClick={onClose}>{words.cancel}</button>
    </>
  );
}
