// SND-MSG.

import type { Frame } from '../../system/call-stack.ts';
import type { Job } from '../../system/job.ts';
import { findMessage } from '../../system/message-files.ts';
import { Escape, type MessageContent, type MessageType } from '../../system/messages.ts';
import { type ByteString, fromEbcdic } from '../../values/ebcdic.ts';
import { Fault } from '../../values/fault.ts';
import { qualifiedName, type RpgProgram } from './program.ts';

function entryNamed({ frame: self, external }: Job, name: string): Frame | undefined {
  if (name === '*SELF' || name === '*') return self;
  if (name === '*CALLER') return self.caller;
  if (name === '*EXT') return external;
  const isWanted = ({ caller, activation, procedure, program }: Frame): boolean => {
    if (name === '*PGMBDY') return caller?.activation !== activation;
    if (name === '*CTLBDY') return caller?.activation?.group !== activation?.group || activation?.isOriginal === true;
    return (procedure || program) === name;
  };
  let frame: Frame | undefined = self;
  while (frame && !isWanted(frame)) frame = frame.caller;
  return frame;
}

function contentOf(job: Job, id: ByteString, file: ByteString, data: ByteString): MessageContent | undefined {
  const { name, library = '*LIBL' } = qualifiedName(file);
  try {
    return findMessage(job, fromEbcdic(id).trimEnd(), { library, name }, data);
  } catch (thrown) {
    job.receive(thrown, job.frame);
    return undefined;
  }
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
  let target = entryNamed(job, fromEbcdic(entry).trimEnd());
  for (let count = 0; target && count < offset; count++) target = target.caller;
  const content = contentOf(job, id, file, data);
  if (!target || !content || offset < 0 || (type === 'ESCAPE' && target === job.external)) throw new Fault('RNX0126');
  if (type === 'STATUS') return;
  const message = job.post(content, type, target);
  if (type !== 'ESCAPE') return;
  if (target === job.frame) program.ownEscape = message;
  throw new Escape(message, target);
}
