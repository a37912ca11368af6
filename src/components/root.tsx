import { type ReactElement, type ReactNode, useMemo } from "react";
import { type RefundSubject, SubjectContext, useSubject } from "../hooks/context.js";

export interface RefundRootProps extends RefundSubject {
  children?: ReactNode;
}

/** Gives its item, or its controlled state, to every part inside. It renders no DOM. */
export function RefundRoot({ children, ...props }: RefundRootProps): ReactElement {
  const { item, state, now, unstyled } = useSubject(props);
  const subject = useMemo(() => ({ item, state, now, unstyled }), [item, state, now, unstyled]);
  return <SubjectContext.Provider value={subject}>{children}</SubjectContext.Provider>;
}
