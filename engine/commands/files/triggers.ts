// ADDPFTRG and RMVPFTRG.

import type { ChangeKind } from '../../store/cursor.ts';
import type { CommandDefinition } from '../../system/commands/definition.ts';
import { diagnosed } from '../../system/database-files.ts';
import type { Job } from '../../system/job.ts';
import { type Trigger, Triggers } from '../../system/triggers.ts';
import { Fault } from '../../values/fault.ts';
import type { QualifiedName } from '../../values/layout.ts';
import { defineCommand } from '../command.ts';
import { withoutEffect } from '../creation/shared.ts';
import { choice, qualifiedName, text, withDefault, yesNo } from '../parameters.ts';
import { requireDatabaseFile, requireUnused } from './lookup.ts';

const MOST_TRIGGERS = 300;
const TIMES = { '*BEFORE': 'before', '*AFTER': 'after' } as const;
const EVENTS = { '*INSERT': 'insert', '*UPDATE': 'update', '*DELETE': 'delete' } satisfies Record<string, ChangeKind>;

function changeTriggers(job: Job, wanted: QualifiedName, change: (triggers: Trigger[]) => Trigger[]): void {
  const triggers = job.estate.attached(Triggers);
  try {
    const file = requireDatabaseFile(job, wanted);
    const { object, description } = file;
    if (description.kind !== 'physical') throw new Fault('CPF320B', object.name, object.library);
    requireUnused(job, file);
    triggers.set(object, change(triggers.of(object)));
  } catch (thrown) {
    throw diagnosed(job, thrown, 'CPF32C6', [wanted.name, wanted.library]);
  }
}

const TRGLIB = withDefault(choice('*FILE'), '*FILE');

const ADDPFTRG = defineCommand({
  name: 'ADDPFTRG',
  summary: 'Has a program called before or after each insert, update or delete in a physical file.',
  positional: 'FILE TRGTIME TRGEVENT PGM',
  parameters: {
    FILE: qualifiedName(),
    TRGTIME: choice('*BEFORE', '*AFTER'),
    TRGEVENT: choice('*INSERT', '*DELETE', '*UPDATE'),
    PGM: qualifiedName(),
    RPLTRG: yesNo(false),
    TRG: withDefault(text(258), '*GEN'),
    TRGLIB,
    ALWREPCHG: yesNo(false),
    TRGUPDCND: withDefault(choice('*ALWAYS', '*CHANGE'), '*ALWAYS'),
    ...withoutEffect('THDSAFE MLTTHDACN'),
  },
  run(job, { FILE, TRGTIME, TRGEVENT, PGM, RPLTRG, TRG, ALWREPCHG, TRGUPDCND }) {
    changeTriggers(job, FILE, (triggers) => {
      const { name, library } = job.estate.objects.require(PGM.name, '*PGM', PGM.library, job);
      const added: Trigger = {
        name: TRG === '*GEN' ? undefined : TRG,
        time: TIMES[TRGTIME],
        event: EVENTS[TRGEVENT],
        program: { name, library },
        altersRecord: ALWREPCHG,
        onlyOnChange: TRGUPDCND === '*CHANGE',
      };
      const replaced = triggers.filter((old) =>
        added.name ? old.name === added.name : RPLTRG && old.time === added.time && old.event === added.event,
      );
      if (replaced.length > 0 && !RPLTRG) throw new Fault('SFX3010', TRG);
      if (replaced.length > 1) throw new Fault('SFX3011');
      if (triggers.length - replaced.length >= MOST_TRIGGERS) throw new Fault('SFX3013', MOST_TRIGGERS);
      return [...triggers.filter((old) => old !== replaced[0]), added];
    });
  },
});

const RMVPFTRG = defineCommand({
  name: 'RMVPFTRG',
  summary: 'Removes triggers from a physical file.',
  positional: 'FILE TRGTIME TRGEVENT',
  parameters: {
    FILE: qualifiedName(),
    TRGTIME: withDefault(choice('*ALL', '*BEFORE', '*AFTER'), '*ALL'),
    TRGEVENT: withDefault(choice('*ALL', '*INSERT', '*DELETE', '*UPDATE'), '*ALL'),
    TRG: withDefault(text(258), '*ALL'),
    TRGLIB,
  },
  run(job, { FILE, TRGTIME, TRGEVENT, TRG }) {
    const isChosen = ({ name, time, event }: Trigger): boolean =>
      (TRG === '*ALL' || name === TRG) &&
      (TRGTIME === '*ALL' || time === TIMES[TRGTIME]) &&
      (TRGEVENT === '*ALL' || event === EVENTS[TRGEVENT]);
    changeTriggers(job, FILE, (triggers) => {
      if (!triggers.some(isChosen)) throw new Fault('SFX3012');
      return triggers.filter((trigger) => !isChosen(trigger));
    });
  },
});

export const TRIGGER_COMMANDS: CommandDefinition[] = [ADDPFTRG, RMVPFTRG];
