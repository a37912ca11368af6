// Where a second contract makes the refund, what it says comes first, except about the token itself.

import { COMMON_CALLS, IS_ERC1155, IS_ERC721, TOKEN_VIEWS } from "../dialects/token-views.js";
import type { ContractResults } from "../lens/codec.js";
import type { Answers, ViewCall } from "../lens/view-call.js";

const ABOUT_TOKEN = new Set<ViewCall>([IS_ERC721, IS_ERC1155, ...Object.values(TOKEN_VIEWS).flat()]);

export function joinAnswers(token: Answers, second: Answers = new Map()): Answers {
  return new Map([...token, ...[...second].filter(([view]) => !ABOUT_TOKEN.has(view))]);
}

export function joinResults(token: ContractResults, second: ContractResults): ContractResults {
  const rows = token.rows.map((answers, place) => joinAnswers(answers, second.rows[place]));
  const present = [
    ...[...token.present].filter((view) => !COMMON_CALLS.includes(view)),
    ...[...second.present].filter((view) => !ABOUT_TOKEN.has(view)),
  ];
  return { ...token, fingerprint: second.fingerprint, rows, present: new Set(present) };
}
