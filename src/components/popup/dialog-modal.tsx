import { Slot } from "@radix-ui/react-slot";
import { forwardRef, useContext, useImperativeHandle, useState } from "react";
import { type ContentProps, DialogElement, type PropsOf, useDialog } from "./dialog-element.js";
import { PlaceContext } from "./dialog-portal.js";
import { compose } from "./compose.js";
import { withEventsKept } from "./events.js";
import { PortalContext } from "./portal.js";
import { useModal } from "./use-modal.js";

// All that only an open modal dialog needs. It is a chunk of its own.
export { DialogPortal } from "./dialog-portal.js";

export const ModalOverlay = forwardRef<HTMLDivElement, PropsOf<"div">>(function ModalOverlay(
  { asChild, ...props },
  ref,
) {
  const { setOpen } = useDialog();
  const Tag = asChild ? Slot : "div";
  const onClick = compose(props.onClick, (event) => event.target === event.currentTarget && setOpen(false));
  return <Tag data-state="open" {...withEventsKept({ ...props, onClick })} ref={ref} />;
});

export const ModalContent = forwardRef<HTMLDivElement, ContentProps>(function ModalContent(props, ref) {
  const { setOpen, openers } = useDialog();
  const portal = useContext(PortalContext);
  const place = useContext(PlaceContext);
  const [content, setContent] = useState<HTMLDivElement | null>(null);
  useImperativeHandle(ref, () => content!, [content]);
  return (
    <>
      <DialogElement aria-modal {...withEventsKept(props)} dir={props.dir ?? portal.dir} ref={setContent} />
      {content && (
        <Modal
          content={content}
          popup={portal.element ?? content}
          openers={openers}
          onClose={() => setOpen(false)}
          onEscapeKeyDown={props.onEscapeKeyDown}
          onFocusLost={() => props.onFocusLost?.(place)}
        />
      )}
    </>
  );
});

function Modal(props: Parameters<typeof useModal>[0]): null {
  useModal(props);
  return null;
}
