export { loadDialog as preload } from "../../popup/dialog.js";
export { Overlay, type OverlayProps, Portal, type PortalProps } from "../dialog.js";
export * from "./frame.js";
export * from "./lines.js";
export { type ReturnDialogState as State, Root, type RootProps } from "./root.js";
export * from "./summary.js";
