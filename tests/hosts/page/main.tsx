import { useState } from "react";
import { Select } from "radix-ui";
import { ConfirmModal, PurchaseModal, RefundPanel } from "refundkit";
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
  /** The host sends our dialog to the body, out of its own. */
  InBody({ items, library }) {
    const Dialog = DIALOGS[library];
    return (
      <Dialog open onClose={() => {}}>
        <ConfirmModal item={items.divisible} container={document.body}>
          <button>Request return</button>
        </ConfirmModal>
      </Dialog>
    );
  },
  WithSelect({ items }) {
    const select = (
      <Select.Root defaultValue="1">
        <Select.Trigger aria-label="Copies">
          <Select.Value />
        </Select.Trigger>
        <Select.Portal>
          <Select.Content className="menu" style={{ zIndex: 2000 }}>
            <Select.Viewport>
              {["1", "2"].map((value) => (
                <Select.Item key={value} value={value}>
                  <Select.ItemText>{value}</Select.ItemText>
                </Select.Item>
              ))}
            </Select.Viewport>
          </Select.Content>
        </Select.Portal>
      </Select.Root>
    );
    return <PurchaseModal item={items.listed} details={select} defaultOpen />;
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
