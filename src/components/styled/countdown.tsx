import { cva } from "class-variance-authority";
import { forwardRef } from "react";
import { Countdown } from "../../parts.js";
import { type AsChildProps, SIZES, type StyledProps, usePartProps } from "./styled.js";

const countdown = cva("refund-part refund-countdown", { variants: { size: SIZES } });

export interface CountdownTimerProps extends StyledProps<"span">, AsChildProps {
  /** Default: `md`. */
  size?: "sm" | "md" | "lg";
}

/**
 * The time left to return, by the chain's clock.
 *
 * @example
 * <CountdownTimer item={item} />
 */
export const CountdownTimer = forwardRef<HTMLSpanElement, CountdownTimerProps>(function CountdownTimer(props, ref) {
  return <Countdown {...usePartProps(countdown({ size: props.size }), props)} ref={ref} />;
});
