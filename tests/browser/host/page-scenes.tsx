import { useRef, useState } from "react";
import { createPortal } from "react-dom";
import {
  ConfirmModal,
  CountdownTimer,
  DeadlineTooltip,
  RefundBadge,
  RefundButton,
  RefundPanel,
  RefundRoot,
} from "refundkit";
import { Counter } from "./scenes.js";

/** As a dialog is often centred: it clips what is inside, and fixed elements move with it. */
const CENTRED = { transform: "translateY(0)", overflow: "hidden", width: 340 };

export function InNativeDialog({ items }) {
  const dialog = useRef(null);
  return (
    <>
      <button onClick={() => dialog.current.showModal()}>Open</button>
      <Counter />
      <dialog ref={dialog} style={CENTRED}>
        <form onSubmit={(event) => (event.preventDefault(), dialog.current.close())}>
          <RefundPanel item={items.divisible} />
        </form>
      </dialog>
    </>
  );
}

/** A drawer made by hand, with no role. It hides by a style, and stays mounted. */
export function InPlainDrawer({ items }) {
  return (
    <aside style={{ ...CENTRED, position: "fixed", inset: "0 0 0 auto", zIndex: 5000, background: "white" }}>
      <RefundPanel item={items.divisible} />
    </aside>
  );
}

export function InShadowRoot({ items }) {
  const [shadow, setShadow] = useState(null);
  const content = (
    <>
      <link rel="stylesheet" href="/refundkit.css" />
      <RefundPanel item={items.divisible} />
    </>
  );
  return (
    <div style={CENTRED} ref={(host) => void (host && !shadow && setShadow(host.attachShadow({ mode: "open" })))}>
      {shadow && createPortal(content, shadow)}
    </div>
  );
}

/** Records in `window.heard` each event that reaches the host's handlers. */
export function Listening({ items }) {
  const names = ["Click", "KeyDown", "KeyUp", "Change", "Input", "PointerDown", "MouseDown", "PointerMove", "Focus"];
  const handlers = Object.fromEntries(names.map((name) => [`on${name}`, () => window.heard?.push(name)]));
  return (
    <div {...handlers}>
      <RefundPanel item={items.divisible} />
    </div>
  );
}

export function WithIcons({ item }) {
  const icon = <svg width="8" height="8" />;
  return (
    <RefundRoot item={item}>
      <RefundBadge>{icon}</RefundBadge>
      <RefundBadge asChild>
        <b>{icon}</b>
      </RefundBadge>
      <CountdownTimer>{icon}</CountdownTimer>
      <RefundButton>{icon}</RefundButton>
      <RefundPanel />
      <Counter />
    </RefundRoot>
  );
}

export function InlineDialog({ items }) {
  return <ConfirmModal item={items.divisible} inline defaultOpen />;
}

export function TooltipAroundButton({ item }) {
  return (
    <DeadlineTooltip item={item}>
      <RefundButton />
    </DeadlineTooltip>
  );
}

function Chip({ ref, ...props }) {
  return <b {...props} ref={(node) => ref?.(node)} />;
}

export function TooltipOnOwnChild({ item }) {
  return (
    <DeadlineTooltip item={item}>
      <Chip>Terms</Chip>
    </DeadlineTooltip>
  );
}

/** One button lies under the whole dialog. */
export function OverButton({ item }) {
  const [presses, setPresses] = useState(0);
  return (
    <>
      <RefundButton item={item} />
      <button style={{ display: "block", width: "100%", height: "90vh" }} onClick={() => setPresses(presses + 1)}>
        Presses: {presses}
      </button>
    </>
  );
}

export function ManyLines({ item }) {
  const [items] = useState(() => Array.from({ length: 12 }, (_, index) => ({ ...item, tokenId: 100 + index })));
  return (
    <ConfirmModal items={items}>
      <button onClick={() => items.forEach((each) => window.demo.set(each))}>Return all</button>
    </ConfirmModal>
  );
}
