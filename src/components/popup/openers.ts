/** Where focus can go back to, best first. A menu's item goes with its menu, so the menu's button comes next. */
export function openersOf(opener: HTMLElement | null): HTMLElement[] {
  if (!opener) return [];
  const id = opener.closest("[role=menu]")?.id;
  const buttons = (opener.getRootNode() as ParentNode).querySelectorAll<HTMLElement>("[aria-haspopup][aria-controls]");
  return [opener, ...[...buttons].filter((each) => each.getAttribute("aria-controls") === id)];
}
