import type { ReactElement, ReactNode } from "react";
import { Item } from "../../parts.js";

/** The item's picture, with its name and the children beside it. */
export function Preview({ media, children }: { media?: ReactNode; children?: ReactNode }): ReactElement {
  return (
    <div data-refund-part="item">
      <Item.Image>{media}</Item.Image>
      <div data-refund-part="about">
        <Item.Name />
        {children}
      </div>
    </div>
  );
}

interface ReservedProps {
  part: string;
  /** The longest text that may come to stand here. It is never shown or spoken. */
  roomFor: string;
  children: ReactNode;
}

/** Holds its height from loading to loaded. The stylesheet lays the text out unseen, so it fits any language and width. */
export function Reserved({ part, roomFor, children }: ReservedProps): ReactElement {
  return (
    <div data-refund-part="room" data-room-for={roomFor}>
      <div data-refund-part={part}>{children}</div>
    </div>
  );
}
