// The system's messages. The ids and data layouts are IBM's, the wording is ours, and SFX ids are ours alone.

import commands from '../../data/messages/commands.json' with { type: 'json' };
import database from '../../data/messages/database.json' with { type: 'json' };
import jobs from '../../data/messages/jobs.json' with { type: 'json' };
import machine from '../../data/messages/machine.json' with { type: 'json' };
import programs from '../../data/messages/programs.json' with { type: 'json' };
import rpg from '../../data/messages/rpg.json' with { type: 'json' };

export interface MessageDescription {
  severity: number;
  /** `&1`, `&2` and so on stand for the substitution values. */
  text: string;
  /** The bytes that each value takes in the message data, where a program may depend on them. */
  lengths?: number[];
  defaultReply?: string;
}

export const MESSAGE_CATALOGS: Record<string, Record<string, MessageDescription>> = {
  commands,
  database,
  jobs,
  machine,
  programs,
  rpg,
};

const descriptions = new Map(Object.values(MESSAGE_CATALOGS).flatMap((catalog) => Object.entries(catalog)));

export function describeMessage(id: string): MessageDescription | undefined {
  return descriptions.get(id);
}

export function substitute(text: string, values: readonly (string | number)[]): string {
  return text.replace(/&(\d+)/g, (_, position: string) => String(values[Number(position) - 1] ?? ''));
}
