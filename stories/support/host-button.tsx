import type { ComponentProps, ReactElement } from "react";
import { useHostWords } from "./host-words.js";

interface HostButtonProps extends ComponentProps<"button"> {
  says: keyof ReturnType<typeof useHostWords>;
}

/** One of the shop's own buttons, in the toolbar's language. */
export function HostButton({ says, ...props }: HostButtonProps): ReactElement {
  return (
    <button name={says} className="host-button" {...props}>
      {useHostWords()[says]}
    </button>
  );
}
