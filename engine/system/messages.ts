import type { ByteString } from '../values/ebcdic.ts';
import type { Frame } from './call-stack.ts';

export type MessageType =
  | 'INFO'
  | 'COMP'
  | 'DIAG'
  | 'ESCAPE'
  | 'NOTIFY'
  | 'STATUS'
  | 'INQ'
  | 'RPY'
  | 'RQS'
  | 'CMD';

export interface Message {
  /** Empty for a message that is only text. */
  id: string;
  type: MessageType;
  severity: number;
  text: string;
  data: ByteString;
}

/** An escape message on its way, as a JavaScript exception, to the call stack entry that it was sent to. */
export class Escape {
  constructor(
    readonly message: Message,
    readonly target: Frame,
  ) {}
}
