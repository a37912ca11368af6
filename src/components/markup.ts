import { createElement, type ReactNode } from "react";

/** A span as plain data, so that one description serves React and the writer below. */
export interface Markup {
  attributes?: Record<string, string | undefined>;
  /** A text, or spans with a space between them. */
  content: string | Markup[];
}

export function renderContent({ content }: Markup): ReactNode[] {
  if (typeof content === "string") return [content];
  return spaced(
    // A server's ICU and a browser's can space one date differently.
    content.map((part) =>
      createElement("span", { ...part.attributes, suppressHydrationWarning: true }, ...renderContent(part)),
    ),
  );
}

/** Touches only what differs. */
export function writeMarkup(node: Element, { attributes, content }: Markup): void {
  for (const name in attributes) {
    const value = attributes[name];
    if (value === undefined) node.removeAttribute(name);
    else if (value !== node.getAttribute(name)) node.setAttribute(name, value);
  }
  if (typeof content === "string") {
    const text = node.firstChild;
    if (!text?.nodeValue || text.nextSibling) node.textContent = content;
    else if (text.nodeValue !== content) text.nodeValue = content;
    return;
  }
  if (node.childElementCount !== content.length) {
    node.replaceChildren(...spaced(content.map(() => node.ownerDocument.createElement("span"))));
  }
  content.forEach((part, place) => writeMarkup(node.children[place]!, part));
}

function spaced<T>(parts: T[]): (T | string)[] {
  return parts.flatMap((part, place) => (place ? [" ", part] : [part]));
}
