// The APIs that send to, receive from and describe data queues.

import { DataQueues, KEY_ORDERS, type KeySearch, maxEntries, type QueueEntry } from '../../system/data-queues.ts';
import type { Job } from '../../system/job.ts';
import type { SystemObject } from '../../system/objects.ts';
import { packedType } from '../../values/data-type.ts';
import type { ByteString } from '../../values/ebcdic.ts';
import { Fault } from '../../values/fault.ts';
import type { QualifiedName } from '../../values/layout.ts';
import { writePacked } from '../../values/numeric-bytes.ts';
import { defineApi } from './api.ts';
import { binary, char, fillReceiver, flag, qualified, reserved, UNKNOWN_BINARY } from './layout.ts';
import { type Area, area, ERROR_CODE, format, INTEGER, oneOf, only, packed, QUALIFIED, text } from './parameters.ts';

const QUEUE = { name: text(10), library: text(10) };
const SENDER_COUNTS = 8;

function open(job: Job, { name, library }: QualifiedName): [DataQueues, SystemObject] {
  return [job.estate.attached(DataQueues), job.estate.objects.require(name, '*DTAQ', library, job)];
}

/** Empty for a queue that has no keys. */
function readKey(queues: DataQueues, queue: SystemObject, length: number | undefined, key?: Area): ByteString {
  const { keyLength } = queues.definition(queue);
  if (keyLength === 0 && length) throw new Fault('CPF9502', queue.name, queue.library);
  if (keyLength === 0) return '';
  if (length === undefined || !key) throw new Fault('CPF9501', queue.name, queue.library);
  if (length !== keyLength) throw new Fault('CPF9506', queue.name, queue.library, keyLength);
  return key.bytes(length);
}

function searchFor(key: ByteString, order = ''): KeySearch | undefined {
  if (key === '') return undefined;
  if (!Object.hasOwn(KEY_ORDERS, order)) throw new Fault('CPF9504', order);
  return { key, order: order as KeySearch['order'] };
}

const QSNDDTAQ = defineApi({
  name: 'QSNDDTAQ',
  summary: 'Sends an entry to a data queue.',
  parameters: { ...QUEUE, length: packed(5), data: area() },
  optional: {
    keyLength: packed(3),
    key: area(),
    asynchronous: only(text(10), 'asynchronous request', '*NO'),
    fromJournal: only(text(10), 'data from a journal entry', '*NO'),
  },
  groups: [2, 1, 1],
  run(job, { length, data, keyLength, key, ...name }) {
    const [queues, queue] = open(job, name);
    const { maxLength } = queues.definition(queue);
    if (length < 1 || length > maxLength) throw new Fault('CPF2498', queue.name, queue.library, maxLength);
    queues.send(job, queue, data.view(length), readKey(queues, queue, keyLength, key));
  },
});

function returnSender(to: Area, length: number, { sender }: QueueEntry): void {
  // The current user follows the job's name, and a job here never changes its user.
  const identity = sender && char(36, sender + sender.slice(10, 20));
  const available = SENDER_COUNTS + identity.length;
  writePacked(to.view(4), 0, 7, Math.min(length, available));
  writePacked(to.view(8), 4, 7, available);
  to.write(identity.slice(0, length - SENDER_COUNTS), SENDER_COUNTS);
}

const QRCVDTAQ = defineApi({
  name: 'QRCVDTAQ',
  summary: 'Receives an entry from a data queue, and waits for one if asked.',
  parameters: { ...QUEUE, length: area(packedType(5, 0)), data: area(), wait: packed(5) },
  optional: {
    order: text(2),
    keyLength: packed(3),
    key: area(),
    senderLength: packed(3),
    sender: area(),
    remove: oneOf(10, 'CPF9515', '*YES', '*NO'),
    size: packed(5),
    error: ERROR_CODE,
  },
  groups: [5, 3],
  *run(job, { length, data, wait, order, keyLength, key, senderLength = 0, sender, remove, size, ...name }) {
    const [queues, queue] = open(job, name);
    if (senderLength !== 0 && senderLength < SENDER_COUNTS) throw new Fault('CPF9505');
    if (size !== undefined && size < 0) throw new Fault('CPF9514');
    const search = searchFor(readKey(queues, queue, keyLength, key), order);
    const entry = yield* queues.next(queue, wait < 0 ? Number.POSITIVE_INFINITY : wait * 1000, search);
    writePacked(length.view(3), 0, 5, entry?.data.length ?? 0);
    if (!entry) return;
    entry.data.copy(data.view(Math.min(entry.data.length, size ?? entry.data.length)));
    if (key && search) entry.key.copy(key.view(entry.key.length));
    if (sender && senderLength > 0) returnSender(sender, senderLength, entry);
    // Last, so that a parameter that cannot be written loses no entry.
    if (remove !== '*NO') queues.remove(queue, entry);
  },
});

const QCLRDTAQ = defineApi({
  name: 'QCLRDTAQ',
  summary: 'Removes all the entries of a data queue, or those with matching keys.',
  parameters: QUEUE,
  optional: { order: text(2), keyLength: packed(3), key: area(), error: ERROR_CODE },
  run(job, { order, keyLength, key, ...name }) {
    const [queues, queue] = open(job, name);
    queues.clear(queue, keyLength ? searchFor(readKey(queues, queue, keyLength, key), order) : undefined);
  },
});

const SIZE_CODES = { '*MAX16MB': -1, '*MAX2GB': -2 };

const QMHQRDQD = defineApi({
  name: 'QMHQRDQD',
  summary: "Retrieves a data queue's description and its number of entries.",
  parameters: { receiver: area(), length: INTEGER, format: format('RDQD0100'), queue: QUALIFIED },
  run(job, { receiver, length, queue: name }) {
    const [queues, queue] = open(job, name);
    const definition = queues.definition(queue);
    const { size, initialEntries } = definition;
    const count = queues.count(queue);
    const yesNo = (value: boolean): ByteString => char(1, value ? 'Y' : 'N');
    fillReceiver(job, receiver, length, {
      messageLength: binary(definition.maxLength),
      keyLength: binary(definition.keyLength),
      sequence: char(1, definition.sequence[1]),
      includeSender: yesNo(definition.senderId),
      force: yesNo(definition.force),
      text: char(50, queue.text),
      isRemote: flag(false),
      automaticReclaim: flag(definition.reclaim),
      reserved: reserved(1),
      messages: binary(count),
      entriesAllocated: binary(Math.max(count, initialEntries)),
      queue: qualified(queue),
      entriesAllowed: typeof size === 'number' ? binary(maxEntries(definition)) : UNKNOWN_BINARY,
      initialEntries: binary(initialEntries),
      entriesSpecified: binary(typeof size === 'number' ? size : SIZE_CODES[size]),
    });
  },
});

export const dataQueueApis = [QSNDDTAQ, QRCVDTAQ, QCLRDTAQ, QMHQRDQD];
