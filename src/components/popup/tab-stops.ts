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
