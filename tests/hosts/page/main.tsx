import { useState } from "react";
import { ConfirmModal, RefundPanel } from "refundkit";
import { mount } from "../../browser/host/mount.js";
import { Counter } from "../../browser/host/scenes.js";
import { DIALOGS } from "./dialogs.js";
import { MENUS } from "./menus.js";
import "./hosts.css";

const scenes = {
  /** With `isBeside`, our dialog is rendered outside the host's, and opened from within it. */
  InDialog({ items, library, isBeside }) {
    const [open, setOpen] = useState(false);
    const [isReturning, setReturning] = useState(false);
    window.closeHost = () => setOpen(false);
    const Dialog = DIALOGS[library];
    const item = { ...items.divisible, policyUrl: `${location.origin}/policy` };
    return (
      <>
        <Counter />
        <button onClick={() => setOpen(true)}>Open</button>
        <Dialog open={open} onClose={() => setOpen(false)}>
          <div id="host">
            {isBeside ? (
              <button onClick={() => setReturning(true)}>Request return</button>
            ) : (
              <RefundPanel item={item} />
            )}
          </div>
        </Dialog>
        {isBeside && <ConfirmModal item={item} open={isReturning} onOpenChange={setReturning} />}
      </>
    );
  },
  /** The item opens our dialog, and the menu closes. */
  FromMenu({ items, library }) {
    const [open, setOpen] = useState(false);
    const Menu = MENUS[library];
    return (
      <>
        <Counter />
        <Menu onSelect={() => setOpen(true)} />
        <ConfirmModal item={items.divisible} open={open} onOpenChange={setOpen} />
      </>
    );
  },
  /** The item is our dialog's trigger, and the menu stays. */
  InMenu({ items, library }) {
    const Menu = MENUS[library];
    return (
      <>
        <Counter />
        <Menu wrap={(item) => <ConfirmModal item={items.divisible}>{item}</ConfirmModal>} />
      </>
    );
  },
};

window.mount = (name, options) => mount(scenes[name], options);
