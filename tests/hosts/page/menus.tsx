import { Menu as Base } from "@base-ui/react/menu";
import * as Headless from "@headlessui/react";
import MuiMenu from "@mui/material/Menu";
import MuiMenuItem from "@mui/material/MenuItem";
import { DropdownMenu as Radix } from "radix-ui";
import { useState } from "react";
import * as Aria from "react-aria-components";

const asItIs = (item) => item;

/** Each library's menu, with its default settings. Typing "4" would jump to its second item. */
export const MENUS = {
  Radix: ({ onSelect, wrap = asItIs }) => (
    <Radix.Root>
      <Radix.Trigger>Actions</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content className="menu">
          {wrap(<Radix.Item onSelect={onSelect}>Return</Radix.Item>)}
          <Radix.Item>4 more</Radix.Item>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  ),
  MUI: function Menu({ onSelect, wrap = asItIs }) {
    const [anchor, setAnchor] = useState(null);
    return (
      <>
        <button onClick={(event) => setAnchor(event.currentTarget)}>Actions</button>
        <MuiMenu open={!!anchor} anchorEl={anchor} onClose={() => setAnchor(null)}>
          {wrap(<MuiMenuItem onClick={onSelect && (() => (setAnchor(null), onSelect()))}>Return</MuiMenuItem>)}
          <MuiMenuItem>4 more</MuiMenuItem>
        </MuiMenu>
      </>
    );
  },
  "Base UI": ({ onSelect, wrap = asItIs }) => (
    <Base.Root>
      <Base.Trigger>Actions</Base.Trigger>
      <Base.Portal>
        <Base.Positioner>
          <Base.Popup className="menu">
            {wrap(
              <Base.Item onClick={onSelect} closeOnClick={!!onSelect}>
                Return
              </Base.Item>,
            )}
            <Base.Item>4 more</Base.Item>
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  ),
  "Headless UI": ({ onSelect, wrap = asItIs }) => (
    <Headless.Menu>
      <Headless.MenuButton>Actions</Headless.MenuButton>
      <Headless.MenuItems anchor="bottom" className="menu">
        {wrap(
          <Headless.MenuItem as="div" onClick={onSelect}>
            Return
          </Headless.MenuItem>,
        )}
        <Headless.MenuItem as="div">4 more</Headless.MenuItem>
      </Headless.MenuItems>
    </Headless.Menu>
  ),
  // Its menu takes nothing but its own items as children.
  "React Aria": ({ onSelect }) => (
    <Aria.MenuTrigger>
      <Aria.Button>Actions</Aria.Button>
      <Aria.Popover className="menu">
        <Aria.Menu>
          <Aria.MenuItem onAction={onSelect}>Return</Aria.MenuItem>
          <Aria.MenuItem>4 more</Aria.MenuItem>
        </Aria.Menu>
      </Aria.Popover>
    </Aria.MenuTrigger>
  ),
};
