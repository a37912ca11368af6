import { screen, waitFor } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect } from "vitest";
import { part } from "./page";

export const button = (name) => screen.findByRole("button", { name });
export const shows = (name, text) => waitFor(() => expect(part(name)).toHaveTextContent(text));

export async function press(name) {
  await waitFor(async () => expect(await button(name)).toBeEnabled());
  await user.click(await button(name));
}
