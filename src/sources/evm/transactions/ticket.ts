import type { Hash } from "viem";
import type { Payload } from "../payload.js";

export interface Ticket extends Payload {
  version: 1;
  /** The RPC's block number before the wallet was asked. */
  startBlock: number;
  /** Set once the wallet has answered. */
  hash?: Hash;
}

export function writeTicket(ticket: Omit<Ticket, "version">): string {
  return JSON.stringify({ ...ticket, version: 1 });
}

export function readTicket(text: string): Ticket {
  const ticket = JSON.parse(text) as Ticket;
  if (ticket.version !== 1)
    throw new TypeError(`This ticket is of version ${ticket.version}, which is not known here.`);
  return ticket;
}
