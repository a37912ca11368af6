import { expect, screen, userEvent, waitFor } from "storybook/test";

// Steps go by data attributes, never by words, so that they play in every language.

// By default an error carries the whole document, which buries its message.
const PATIENCE = { timeout: 15_000, onTimeout: (error: Error) => error };

export const REQUEST = "[data-refund=button][data-kind=request]";
export const CONFIRM = "[data-refund-part=confirm]:enabled";
export const CONNECT = "[data-refund-part=confirm][data-kind=connect]";

/** A dry run waits until its part is on screen, which in a small window takes some scrolling. */
function look(selector: string, scope: ParentNode): HTMLElement | null {
  document.querySelector("[data-kind=checking], [data-resale=checking]")?.scrollIntoView({ block: "nearest" });
  return scope.querySelector(selector);
}

export function find(selector: string, scope: ParentNode = document): Promise<HTMLElement> {
  return waitFor(() => {
    const found = look(selector, scope);
    if (!found) throw new Error(`Nothing matches ${selector}`);
    return found;
  }, PATIENCE);
}

export async function expectNone(selector: string, scope: ParentNode = document): Promise<void> {
  await waitFor(() => expect(look(selector, scope)).toBeNull(), PATIENCE);
}

export async function press(selector: string, scope?: ParentNode): Promise<void> {
  await userEvent.click(await find(selector, scope));
}

/** Presses a button that speaks to the designer, and so is always in English. */
export async function pressNamed(name: string): Promise<void> {
  await userEvent.click(await screen.findByRole("button", { name }, PATIENCE));
}

export async function pressBuy(name: string): Promise<void> {
  const card = (await screen.findByText(name, undefined, PATIENCE)).closest("[data-refund=card]")!;
  await press("[name=buy]", card);
}

export async function requestAndConfirm(scope?: ParentNode): Promise<void> {
  await press(REQUEST, scope);
  await press(CONFIRM);
}

/** Matches a figure such as "0.08" with either decimal mark. */
export function figure(text: string): RegExp {
  return new RegExp(`(?<![\\d.,])${text.replace(".", "[.,]")}(?![.,]?\\d)`);
}
