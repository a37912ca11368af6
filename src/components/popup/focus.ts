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
