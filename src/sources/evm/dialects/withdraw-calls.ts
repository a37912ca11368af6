/** The calls that collect what a return has credited to the account. */
export const WITHDRAW_CALLS = ["withdrawPayments(address)", "withdrawRefund()", "claimRefund()", "withdraw()"];
