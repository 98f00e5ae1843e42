// RCLACTGRP.

import { isInUse } from '../../runtime/calls.ts';
import { ActivationGroups } from '../../system/activations.ts';
import { Fault } from '../../values/fault.ts';
import { defineCommand } from '../command.ts';
import { choice, name, optional } from '../parameters.ts';

export const RCLACTGRP = defineCommand({
  name: 'RCLACTGRP',
  summary: 'Ends a named activation group, or all that are not in use.',
  positional: 'ACTGRP OPTION',
  parameters: { ACTGRP: name('*ELIGIBLE'), OPTION: optional(choice('*NORMAL')) },
  run(job, { ACTGRP }) {
    const { byName } = job.attached(ActivationGroups);
    const named = byName.get(ACTGRP);
    if (ACTGRP !== '*ELIGIBLE' && !named) throw new Fault('CPF1653', ACTGRP);
    if (named && isInUse(named, job.frame)) throw new Fault('CPF1654', ACTGRP);
    for (const group of named ? [named] : [...byName.values()].filter((each) => !isInUse(each, job.frame))) {
      group.end(true);
      byName.delete(group.name);
    }
  },
});
