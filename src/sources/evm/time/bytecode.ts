// Generated from Clock.sol by scripts/build-bytecode.mjs.
// prettier-ignore
export const CLOCK_CODE: `0x${string}` = "0x34601257424360401b1760005260206000f35b600080fdfe";
