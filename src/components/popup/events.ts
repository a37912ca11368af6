import type { SyntheticEvent } from "react";

const STOPPED = "Click DoubleClick AuxClick ContextMenu KeyDown KeyUp Input Change Submit Reset Paste Focus Blur".split(
  " ",
);
// Libraries follow a press or a drag from the document, so these are kept from React's ancestors alone.
const STOPPED_IN_REACT = [
  ..."PointerDown PointerMove PointerUp PointerOver PointerOut MouseDown MouseMove MouseUp MouseOver".split(" "),
  ..."MouseOut TouchStart TouchMove TouchEnd DragStart Wheel".split(" "),
];

/**
 * Adds handlers that keep a popup's events to itself. React bubbles them out of a portal, to a card's link, a menu's
 * type-ahead, a drawer's drag or a form.
 */
export function withEventsKept<Props extends object>(props: Props): Props {
  const kept = { ...props } as Record<string, ((event: SyntheticEvent) => void) | undefined>;
  for (const name of [...STOPPED, ...STOPPED_IN_REACT]) {
    const own = kept[`on${name}`];
    kept[`on${name}`] = (event) => {
      own?.(event);
      if (STOPPED.includes(name)) event.stopPropagation();
      else event.isPropagationStopped = () => true;
    };
  }
  return kept as Props;
}
