import { focusedUnasked } from "./tooltip.js";

/** An element and all that is around it, innermost first, across slots and shadow roots. */
export function ancestorsOf(element: Element | null): Element[] {
  const found: Element[] = [];
  for (
    let at = element;
    at;
    at = at.assignedSlot ?? at.parentElement ?? (at.parentNode as ShadowRoot | null)?.host ?? null
  )
    found.push(at);
  return found;
}

export function isWithin(outer: Element | null | undefined, inner: Element | null): boolean {
  return ancestorsOf(inner).includes(outer!);
}

/** Seen from the window, `target` stops at a shadow root's host. */
export function targetOf(event: Event): Element | null {
  const [target] = event.composedPath();
  return target instanceof Element ? target : null;
}

/** The element with focus, inside shadow roots too. Null if focus has fallen to the body. */
export function focusedElement(): HTMLElement | null {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused === document.body ? null : (focused as HTMLElement | null);
}

/** Moves focus on the person's behalf, which opens no tooltip. */
export function moveFocus(element: HTMLElement, options?: FocusOptions): void {
  focusedUnasked.add(element);
  element.focus(options);
  focusedUnasked.delete(element);
}

type Listeners = { [Type in keyof WindowEventMap]?: (event: WindowEventMap[Type]) => void };

/** Listens on the window, where an event starts, before any library has seen it. Returns what stops listening. */
export function listenFirst(listeners: Listeners): () => void {
  const entries = Object.entries(listeners) as [string, EventListener][];
  for (const [type, listener] of entries) addEventListener(type, listener, true);
  return () => entries.forEach(([type, listener]) => removeEventListener(type, listener, true));
}

/** Makes it as if an event had never happened. */
export function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Safari ends a composition before it reports the key, and then only the key code tells. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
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
