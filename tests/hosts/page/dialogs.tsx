import { Dialog as Base } from "@base-ui/react/dialog";
import * as Headless from "@headlessui/react";
import MuiDialog from "@mui/material/Dialog";
import MuiDrawer from "@mui/material/Drawer";
import MuiPopover from "@mui/material/Popover";
import { Dialog as Radix } from "radix-ui";
import * as Aria from "react-aria-components";
import { Drawer as Vaul } from "vaul";

/** Each library's modal, with its default settings. */
export const DIALOGS = {
  "Radix's dialog": ({ open, onClose, children }) => (
    <Radix.Root open={open} onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="backdrop" />
        <Radix.Content className="centred" aria-describedby={undefined}>
          <Radix.Title>Quick view</Radix.Title>
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  ),
  "MUI's dialog": (props) => <MuiDialog {...props} />,
  "MUI's drawer": (props) => <MuiDrawer {...props} />,
  "MUI's popover": (props) => (
    <MuiPopover {...props} anchorReference="anchorPosition" anchorPosition={{ top: 80, left: 200 }} />
  ),
  "React Aria's modal": ({ open, onClose, children }) => (
    <Aria.ModalOverlay className="backdrop" isOpen={open} onOpenChange={onClose} isDismissable>
      <Aria.Modal className="centred">
        <Aria.Dialog aria-label="Quick view">{children}</Aria.Dialog>
      </Aria.Modal>
    </Aria.ModalOverlay>
  ),
  "Headless UI's dialog": ({ children, ...props }) => (
    <Headless.Dialog {...props}>
      <Headless.DialogBackdrop className="backdrop" />
      <Headless.DialogPanel className="centred">{children}</Headless.DialogPanel>
    </Headless.Dialog>
  ),
  "Base UI's dialog": ({ open, onClose, children }) => (
    <Base.Root open={open} onOpenChange={onClose}>
      <Base.Portal>
        <Base.Backdrop className="backdrop" />
        <Base.Popup className="centred">{children}</Base.Popup>
      </Base.Portal>
    </Base.Root>
  ),
  "Vaul's drawer": ({ open, onClose, children }) => (
    <Vaul.Root open={open} onOpenChange={(next) => next || onClose()}>
      <Vaul.Portal>
        <Vaul.Overlay className="backdrop" />
        <Vaul.Content className="drawer" aria-describedby={undefined}>
          <Vaul.Title>Quick view</Vaul.Title>
          {children}
        </Vaul.Content>
      </Vaul.Portal>
    </Vaul.Root>
  ),
};
