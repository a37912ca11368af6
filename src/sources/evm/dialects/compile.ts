import { viewCall } from "../lens/view-call.js";
import type { Dialect, DialectDefinition, OneOrMore, Role, View } from "./types.js";

export type SignatureView = string | { view: string; field?: number; of?: number; equals?: string };

/** A definition whose functions are all signatures. */
export type PlainDefinition = Omit<Dialect, "refund" | "claim" | "views"> &
  Partial<Record<Role, OneOrMore<SignatureView>>> & { refund: OneOrMore<string>; claim?: OneOrMore<string> };

// prettier-ignore
export const ROLES = [
  "requires", "deadline", "opens", "active", "started", "ended", "used", "excluded", "eligible", "quote", "currency",
  "returnable", "duration", "penalty", "paidIn", "claimAt",
] as const satisfies (keyof DialectDefinition)[];

/** `defineDialect` without its checks, which a page need not load or run for the built-in dialects. */
export function compileDialect(definition: PlainDefinition): Dialect {
  const views = ROLES.map((role) => [
    role,
    listOf(definition[role]).map((view, index, list) => toView(view, role, list[index - 1])),
  ]);
  return {
    ...definition,
    refund: listOf(definition.refund),
    claim: listOf(definition.claim),
    views: Object.fromEntries(views) as Dialect["views"],
  };
}

export function listOf<Value>(value: OneOrMore<Value> | undefined): Value[] {
  return [value ?? []].flat() as Value[];
}

function toView(declared: SignatureView, role: Role, preferred?: SignatureView): View {
  const { view, field = 0, of = 1, equals } = longFormOf(declared);
  const details = {
    field,
    words: of,
    ...(equals && { text: true }),
    ...(role === "currency" && { namesCurrency: true }),
    ...(role === "quote" && preferred && { unless: longFormOf(preferred).view }),
  };
  return { viewCall: viewCall(view, details), equals };
}

function longFormOf(declared: SignatureView): Exclude<SignatureView, string> {
  return typeof declared === "string" ? { view: declared } : declared;
}
