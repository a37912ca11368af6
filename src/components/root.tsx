import type { ReactElement, ReactNode } from "react";
import { type RefundSubject, SubjectContext, useSubject } from "../hooks/context.js";

export interface RefundRootProps extends RefundSubject {
  children?: ReactNode;
}

/** Gives its item, or its controlled state, to every part inside. It renders no DOM. */
export function RefundRoot(props: RefundRootProps): ReactElement {
  return <SubjectContext.Provider value={useSubject(props)}>{props.children}</SubjectContext.Provider>;
}
