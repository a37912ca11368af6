import type { ReactElement, ReactNode } from "react";

/** For what a story says to the designer. It stays in English, so it must not be mirrored in Arabic. */
export const ENGLISH = { lang: "en", dir: "ltr" } as const;

export function Note({ children }: { children: ReactNode }): ReactElement {
  return (
    <p className="caption">
      <span {...ENGLISH}>{children}</span>
    </p>
  );
}
