// SND-MSG.

import type { Frame } from '../../system/call-stack.ts';
import type { Job } from '../../system/job.ts';
import { findMessage } from '../../system/message-files.ts';
import type { MessageContent, MessageType } from '../../system/messages.ts';
import { deliver, earlierEntry, findEntry } from '../../system/program-messages.ts';
import { type ByteString, fromEbcdic } from '../../values/ebcdic.ts';
import { Fault } from '../../values/fault.ts';
import { qualifiedName, type RpgProgram } from './program.ts';

function targetOf(job: Job, name: string, offset: number): Frame | undefined {
  const isRelative = name === '*SELF' || name === '*CALLER';
  let entry: Frame | undefined = findEntry(job, { name: isRelative ? '*' : name });
  for (let count = name === '*CALLER' ? -1 : 0; entry && count < offset; count++) entry = earlierEntry(entry);
  return offset < 0 ? undefined : entry;
}

export function sendMessage(
  program: RpgProgram,
  type: MessageType,
  id: ByteString,
  file: ByteString,
  data: ByteString,
  entry: ByteString,
  offset: number,
): void {
  const { job } = program;
  const { name, library = '*LIBL' } = qualifiedName(file);
  let target: Frame | undefined;
  let content: MessageContent | undefined;
  try {
    target = targetOf(job, fromEbcdic(entry).trimEnd(), offset);
    content = findMessage(job, fromEbcdic(id).trimEnd(), { library, name }, data);
  } catch (thrown) {
    job.receive(thrown, job.frame);
  }
  if (!target || !content || (type === 'ESCAPE' && target === job.external)) throw new Fault('RNX0126');
  program.raisedItself = type === 'ESCAPE' && target === job.frame;
  deliver(job, content, type, target);
}
