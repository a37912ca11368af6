import { useSettings } from "../../hooks/context.js";

/** What the outermost element of a component carries, for one that is about no single item. */
export function useRootAttributes(name: string): Record<string, string | undefined> {
  const { theme, wording } = useSettings();
  return { "data-refund": name, "data-refund-theme": theme, dir: wording.copy?.dir, lang: wording.copy?.language };
}
