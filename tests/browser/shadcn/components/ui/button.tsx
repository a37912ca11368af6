import type { ComponentProps } from "react";
import { cn } from "../../lib/utils";

type ButtonProps = ComponentProps<"button"> & { variant?: "default" | "outline"; size?: "default" | "sm" };

/** A host's button, with the props that shadcn's takes. */
export function Button({ variant, size, className, ...props }: ButtonProps) {
  const look = variant === "outline" ? "border bg-background" : "bg-primary text-primary-foreground";
  const box = size === "sm" ? "h-8 px-3" : "h-9 px-4";
  return <button {...props} className={cn("rounded-md text-sm disabled:opacity-50", look, box, className)} />;
}
