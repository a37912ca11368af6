import { screen } from "@testing-library/react";
import { expect, it, vi } from "vitest";
import { Owned, page } from "../support/page";
import { press, shows } from "../support/screen";

const network = vi.hoisted(() => ({ isDown: true }));
vi.mock("../../src/hooks/use-chunk.js", async (original) => {
  const real = await original();
  const chunk = (importer) => real.chunk(() => (network.isDown ? Promise.reject(new Error("404")) : importer()));
  return { ...real, chunk };
});

it("says so when the dialog's code cannot be loaded, and opens it once it can", async () => {
  page(({ refundable }) => <Owned item={refundable} />);
  await press("Request return");
  expect(await screen.findByRole("alert")).toHaveTextContent("We couldn’t check this return.");
  network.isDown = false;
  await shows("modal", "You receive0.08 ETH");
  expect(screen.queryByRole("alert")).toBeNull();
});
