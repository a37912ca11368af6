/** How wallets on any chain say that the person turned the request down. */
export const DECLINED_WORDS =
  /user (has )?(rejected|denied|declined|cancel|refused|disapproved)|(rejected|denied|declined|cancell?ed) by (the )?user/i;
