// Commands that send messages.

import { CommandError } from '../../system/commands/syntax.ts';
import type { Job } from '../../system/job.ts';
import { catalogMessage } from '../../system/message-catalog.ts';
import { type DescribedMessage, findMessage } from '../../system/message-files.ts';
import { type MessageContent, type MessageType, textMessage } from '../../system/messages.ts';
import type { SystemObject } from '../../system/objects.ts';
import { deliver } from '../../system/program-messages.ts';
import { type ByteString, fromEbcdic, toEbcdic } from '../../values/ebcdic.ts';
import { Fault } from '../../values/fault.ts';
import type { QualifiedName } from '../../values/layout.ts';
import { defineCommand, type ValuesOf } from '../command.ts';
import {
  bytes,
  choice,
  list,
  name,
  optional,
  orSingle,
  qualifiedName,
  returned,
  text,
  withDefault,
} from '../parameters.ts';
import { callStackEntry, findFrame, keyBytes, messageId, requireMessageQueue } from './message-targets.ts';

const CONTENT = {
  MSG: optional(text(3000)),
  MSGID: optional(messageId()),
  MSGF: optional(qualifiedName()),
  MSGDTA: optional(bytes(3000)),
};

function contentOf(job: Job, { MSG, MSGID, MSGF, MSGDTA }: ValuesOf<typeof CONTENT>): DescribedMessage {
  if ((MSG === undefined) === (MSGID === undefined)) throw new CommandError('SFX1014', 'MSG', 'MSGID');
  if (MSGID === undefined) return textMessage(MSG ?? '');
  if (!MSGF) throw new CommandError('SFX1013', 'MSGID', 'MSGF');
  const data: ByteString = MSGDTA === toEbcdic('*NONE') ? '' : (MSGDTA ?? '');
  try {
    return describedMessage(job, MSGID, MSGF, data);
  } catch (thrown) {
    throw thrown instanceof Fault ? failedSend(job, thrown) : thrown;
  }
}

/** A message is sent even if its description cannot be found, as on IBM i. Raises CPF2407 if its file cannot. */
export function describedMessage(job: Job, id: string, file: QualifiedName, data: ByteString): DescribedMessage {
  const found = findMessage(job, id, file, data);
  if (found) return found;
  const { text, severity } = catalogMessage('SFX1015', [id, file.name, fromEbcdic(data).trimEnd()]);
  return { id, text, severity, data, file };
}

function failedSend(job: Job, cause: Fault): Fault {
  job.send(cause.id, 'DIAG', cause.values);
  return new Fault('CPF2469');
}

/** The queues that TOMSGQ or TOUSR names; none if neither is given. */
function namedQueues(
  job: Job,
  queues: QualifiedName[] | '*SYSOPR' | undefined,
  user: string | undefined,
): SystemObject[] {
  const { messageQueues } = job.estate;
  if (queues && user) throw new CommandError('SFX1014', 'TOMSGQ', 'TOUSR');
  // In a batch job the requester is the operator.
  if (queues === '*SYSOPR' || user?.startsWith('*')) return [messageQueues.ofOperator()];
  if (user) return [messageQueues.ofUser(user)];
  try {
    return (queues ?? []).map((queue) => requireMessageQueue(job, queue));
  } catch (thrown) {
    throw thrown instanceof Fault ? failedSend(job, thrown) : thrown;
  }
}

function sendToQueues(job: Job, queues: SystemObject[], content: MessageContent, type: MessageType): number[] {
  const { messageQueues } = job.estate;
  return queues.map((queue) => messageQueues.send(queue, job.stamp(content, type, queue.name, job.frame.program), job));
}

const TO_USER = optional(name('*SYSOPR', '*REQUESTER'));

const SNDPGMMSG = defineCommand({
  name: 'SNDPGMMSG',
  summary: 'Sends a message to a call stack entry or a message queue. An escape message ends the sender.',
  positional: 'MSG MSGID MSGF MSGDTA',
  parameters: {
    ...CONTENT,
    TOPGMQ: callStackEntry('*PRV'),
    TOMSGQ: optional(orSingle(list(qualifiedName(), 50), '*TOPGMQ', '*SYSOPR')),
    TOUSR: TO_USER,
    MSGTYPE: withDefault(choice('*INFO', '*COMP', '*DIAG', '*ESCAPE', '*NOTIFY', '*STATUS', '*RQS'), '*INFO'),
    KEYVAR: optional(returned('char', 4)),
  },
  unsupported: 'RPYMSGQ CCSID',
  run(job, values) {
    const { TOPGMQ, TOMSGQ, TOUSR, MSGTYPE, KEYVAR } = values;
    const type = MSGTYPE.slice(1) as MessageType;
    const content = contentOf(job, values);
    const isException = type === 'ESCAPE' || type === 'STATUS' || type === 'NOTIFY';
    if (isException && !content.id) throw new CommandError('SFX1013', `MSGTYPE(${MSGTYPE})`, 'MSGID');
    const queues = namedQueues(job, TOMSGQ === '*TOPGMQ' ? undefined : TOMSGQ, TOUSR);
    if (queues.length > 0) {
      if (isException || type === 'RQS') throw new Fault('CPF2409');
      const [key] = sendToQueues(job, queues, content, type);
      KEYVAR?.setBytes(keyBytes(key));
      return;
    }
    const message = deliver(job, content, type, findFrame(job, TOPGMQ));
    if (type !== 'STATUS') KEYVAR?.setBytes(keyBytes(message.key));
  },
});

const SNDMSG_SEVERITY = 80;

const SNDMSG = defineCommand({
  name: 'SNDMSG',
  summary: 'Sends text to message queues.',
  positional: 'MSG TOUSR TOMSGQ MSGTYPE',
  parameters: {
    MSG: text(512),
    TOUSR: TO_USER,
    TOMSGQ: optional(orSingle(list(qualifiedName(), 50), '*SYSOPR')),
    MSGTYPE: optional(choice('*INFO')),
  },
  unsupported: 'RPYMSGQ CCSID',
  run(job, { MSG, TOUSR, TOMSGQ }) {
    if (!TOMSGQ && !TOUSR) throw new CommandError('SFX1014', 'TOMSGQ', 'TOUSR');
    sendToQueues(job, namedQueues(job, TOMSGQ, TOUSR), textMessage(MSG, SNDMSG_SEVERITY), 'INFO');
  },
});

const SNDUSRMSG = defineCommand({
  name: 'SNDUSRMSG',
  summary: "Sends a message or an inquiry. An inquiry goes to the run's caller, whatever queue it names.",
  positional: 'MSG',
  parameters: {
    ...CONTENT,
    VALUES: withDefault(orSingle(list(text(32), 20), '*NONE'), '*NONE'),
    DFT: withDefault(text(32), '*MSGDFT'),
    MSGTYPE: withDefault(choice('*INQ', '*INFO'), '*INQ'),
    TOMSGQ: optional(orSingle(qualifiedName(), '*', '*EXT', '*SYSOPR')),
    TOUSR: TO_USER,
    MSGRPY: optional(returned('char')),
    TRNTBL: optional(choice('*NONE')),
  },
  unsupported: 'CCSID',
  *run(job, values) {
    const { VALUES, DFT, MSGTYPE, TOMSGQ, TOUSR, MSGRPY, TRNTBL } = values;
    const content = contentOf(job, values);
    const queues = namedQueues(job, typeof TOMSGQ === 'object' ? [TOMSGQ] : undefined, TOUSR);
    if (MSGTYPE === '*INFO') {
      if (TOMSGQ === '*EXT') job.post(content, 'INFO', job.external, job.frame.program);
      else sendToQueues(job, queues.length > 0 ? queues : [job.estate.messageQueues.ofOperator()], content, 'INFO');
      return;
    }
    const defaultReply = DFT === '*MSGDFT' ? (content.defaultReply ?? '*N') : DFT;
    for (;;) {
      const given = yield* job.ask(content, defaultReply);
      const reply = TRNTBL ? given : given.toUpperCase();
      MSGRPY?.setText(reply);
      if (VALUES === '*NONE' || given === defaultReply || VALUES.includes(reply)) return;
    }
  },
});

export const sendMessageCommands = [SNDPGMMSG, SNDMSG, SNDUSRMSG];
