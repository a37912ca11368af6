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

/** What Tab stops at inside an element, in order. */
export function tabStopsIn(scope: Element): HTMLElement[] {
  const all = scope.querySelectorAll<HTMLElement>(
    "a[href], button, input, select, textarea, summary, iframe, [contenteditable], [tabindex]",
  );
  return [...all].filter(
    (each) =>
      !each.matches(":disabled, [type=hidden], [tabindex^='-'], [inert] *") &&
      each.checkVisibility?.({ visibilityProperty: true }) !== false,
  );
}
