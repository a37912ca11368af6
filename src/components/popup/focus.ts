const unasked = new WeakSet<Element>();

/** The next time this element gets focus, the person did not move it there, so it opens no tooltip. */
export function expectUnaskedFocus(element: Element): void {
  unasked.add(element);
}

export function takeUnaskedFocus(element: Element): boolean {
  return unasked.delete(element);
}

/** Moves focus on the person's behalf, which opens no tooltip. */
export function moveFocus(element: HTMLElement, options?: FocusOptions): void {
  unasked.add(element);
  element.focus(options);
  unasked.delete(element);
}

/** Where focus can go back to, best first. A menu's item goes with its menu, so the menu's button comes next. */
export function openersOf(opener: HTMLElement | null): HTMLElement[] {
  if (!opener) return [];
  const id = opener.closest("[role=menu]")?.id;
  const buttons = (opener.getRootNode() as ParentNode).querySelectorAll<HTMLElement>("[aria-haspopup][aria-controls]");
  return [opener, ...[...buttons].filter((each) => each.getAttribute("aria-controls") === id)];
}
