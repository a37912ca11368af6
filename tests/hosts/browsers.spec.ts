import { expect } from "@playwright/test";
import { test } from "../browser/host-fixture.js";
import { withBrowser } from "./webdriver.js";

test.use({ hostScript: "tests/browser/host/main.tsx" });

const [BACKSPACE, ESCAPE, END] = ["\uE003", "\uE00C", "\uE010"];
const ours = (name) => `[data-refund=${name}]`;

/** What a person does, with the browser's own pointer and keyboard. */
function personAt(send) {
  const run = (script, ...args) => send("ExecuteScript", { script: `return (${script})(...arguments)`, args });
  const act = (type, actions) => send("PerformActions", { actions: [{ id: type, type, actions }] });
  /** The middle of an element, once it is enabled and on top there. */
  const middleOf = (selector) => {
    const element = document.querySelector(`${selector}:not(:disabled, [aria-disabled=true])`);
    const box = element?.getBoundingClientRect();
    const [x, y] = box ? [box.x + box.width / 2, box.y + box.height / 2].map(Math.round) : [0, 0];
    return element?.contains(document.elementFromPoint(x, y)) && !document.getAnimations().length ? { x, y } : null;
  };
  async function point(selector, ...then) {
    await expect.poll(() => run(middleOf, selector), { message: selector }).not.toBeNull();
    await act("pointer", [{ type: "pointerMove", ...(await run(middleOf, selector)) }, ...then]);
  }
  return {
    run,
    point,
    click: (selector) => point(selector, { type: "pointerDown", button: 0 }, { type: "pointerUp", button: 0 }),
    type: (keys) =>
      act(
        "key",
        [...keys].flatMap((value) => ["keyDown", "keyUp"].map((type) => ({ type, value }))),
      ),
    text: (selector) => expect.poll(() => run((each) => document.querySelector(each)?.textContent ?? "", selector)),
  };
}

for (const name of ["Firefox", "WebKit"]) {
  test(`${name} returns 40 of 100, from the page and from inside a native dialog`, async ({ host }) => {
    test.slow();
    await withBrowser(name, async (send) => {
      const { run, point, click, type, text } = personAt(send);
      for (const scene of ["Listening", "InNativeDialog"]) {
        await send("Navigate", { url: host });
        await run((name) => {
          document.head.append(
            Object.assign(document.createElement("link"), { rel: "stylesheet", href: "refundkit.css" }),
          );
          window.mount(name, { theme: "dark" });
        }, scene);
        await expect.poll(() => run(() => document.styleSheets.length)).toBe(2);
        if (scene === "InNativeDialog") await click("main > button");

        await point(ours("badge"));
        await text(ours("tooltip")).toContain("You can return");
        await click("[data-kind=request]");
        await point("[data-refund-part=confirm]");
        await type(ESCAPE);
        await text(ours("modal")).toBe("");
        expect(await run(() => document.activeElement.dataset.kind)).toBe("request");

        await click("[data-kind=request]");
        await click(`${ours("modal")} input`);
        await type(`${END}${BACKSPACE.repeat(3)}40`);
        await text(ours("modal")).toContain("You receive0.2 ETH");
        const surface = await run(
          (each) => getComputedStyle(document.querySelector(each)).backgroundColor,
          ours("modal"),
        );
        expect(surface).toBe("rgb(26, 28, 33)");
        const heightOf = (each) => document.querySelector(each).offsetHeight;
        expect(await run(heightOf, "[data-refund-part=confirm]")).toBe(40);
        await click("[data-refund-part=confirm]");
        await text(ours("strip")).toContain("You were refunded 0.2 ETH");
        expect(await run(() => `${window.demo.refunded("alice")}`)).toBe(`${2n * 10n ** 17n}`);
      }
    });
  });
}
