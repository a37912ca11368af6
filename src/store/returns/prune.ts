import { encode } from "../../state/plain-data.js";
import { isFinished, type ReturnRecord, type TransactionNotes } from "../../state/return-record.js";
import type { ReturnRecords } from "./records.js";

// In characters: a twentieth of the localStorage that the host needs too, and about 400 receipts.
const ROOM_FOR_RECEIPTS = 250_000;

const sizes = new WeakMap<ReturnRecord, number>();

/** Shrinks each finished return to its receipt, and forgets the oldest of those that do not fit. */
export function prune(records: ReturnRecords): void {
  const finished = records
    .all()
    .filter(isFinished)
    .sort((a, b) => b.startedAt - a.startedAt);
  let room = ROOM_FOR_RECEIPTS;
  const kept: [ReturnRecord, ReturnRecord][] = [];
  for (const record of finished) {
    const receipt = record.ticket ? toReceipt(record) : record;
    if (!sizes.has(receipt)) sizes.set(receipt, encode(receipt).length);
    room -= sizes.get(receipt)!;
    if (room < 0 && kept.length) break;
    kept.push([record, receipt]);
  }
  records.remove(finished.slice(kept.length).map(({ id }) => id));
  // Unless another tab has changed it since.
  for (const [record, receipt] of kept)
    if (receipt !== record && records.sync(record.id) === record) records.save(receipt);
}

function toReceipt(record: ReturnRecord): ReturnRecord {
  const { accepted, submittedAt, stopped, claim, due, abandoned, ...receipt } = record;
  return { ...withoutTicket(receipt), pauses: record.pauses?.map(withoutTicket), revision: record.revision + 1 };
}

function withoutTicket<Notes extends TransactionNotes>(notes: Notes): Notes {
  return { ...notes, ticket: "" };
}
