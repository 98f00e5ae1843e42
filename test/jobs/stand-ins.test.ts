import { expect, test } from 'vitest';
import { buildTree, LOCAL_CALLER } from '../../engine/media/build.ts';
import { estateWith, ids, texts } from './support.ts';

const GETRATE = {
  kind: 'program',
  name: 'getrate',
  parameters: [{ type: 'char(3)' }, { name: 'rate', type: 'packed(5,2)' }],
  replies: [
    { set: [{ parameter: 'rate', value: '1.25' }] },
    { messages: [{ type: 'ESCAPE', id: 'FXR0001', text: 'The feed is down.' }] },
  ],
};

test('a program gives its replies in turn, and each call is listed', async () => {
  const { call, run } = await estateWith({
    'MAIN.RPGLE': `**FREE
      dcl-pr getrate extpgm; currency char(3) const; rate packed(5:2); end-pr;
      dcl-s rate packed(5:2);
      getrate('EUR': rate);
      dsply %char(rate);
      callp(e) getrate('GBP': rate);
      dsply %char(%status);
      callp(e) getrate('CHF': rate);
      return;`,
  });
  expect((await run('CALL MAIN')).status).toBe('failed');
  await call('set_stand_ins', { add: [GETRATE] });
  const record = await run('CALL MAIN');
  expect([record.status, record.display]).toEqual(['completed', ['1.25', '202']]);
  expect(ids(record).filter((id) => id === 'FXR0001')).toHaveLength(2);
  expect(record.standIns).toHaveLength(3);
  expect(record.standIns[1]).toEqual({
    kind: 'program',
    name: 'GETRATE',
    program: 'MAIN',
    statement: 6,
    arguments: [
      { name: 'PARM1', value: 'GBP', hex: 'C7C2D7' },
      { name: 'RATE', value: '1.25', hex: '00125F' },
    ],
  });
});

test('a command that was missing when its caller was built sets variables and fails as scripted', async () => {
  const { estate, call, run } = await estateWith();
  const content = `PGM
    DCL &TO *CHAR 10 'ops'
    DCL &COUNT *DEC 3
    MAIL &TO SENT(&COUNT)
    MONMSG CPF9898 EXEC(SNDPGMMSG %CHAR(&COUNT))
    ENDPGM`;
  await buildTree(estate, LOCAL_CALLER, { lib: 'LIB', files: [{ path: 'MAIN.CLP', content }] });
  const replies = [{ set: [{ parameter: 'SENT', value: '7' }], messages: [{ type: 'ESCAPE', text: 'Full.' }] }];
  await call('set_stand_ins', { add: [{ kind: 'command', name: 'MAIL', replies }] });
  const record = await run('CALL LIB/MAIN');
  expect([record.status, texts(record)]).toEqual(['completed', ['7']]);
  expect(record.standIns[0].arguments).toEqual([
    { name: '1', value: "'ops'" },
    { name: 'SENT', value: '0' },
  ]);
  expect(await call('set_stand_ins', { remove: [{ kind: 'command', name: 'mail' }] })).toEqual({ standIns: [] });
  expect((await run('CALL LIB/MAIN')).status).toBe('unsupported');
});

test('one for a library replaces only that library’s program', async () => {
  const { call, run } = await estateWith({ 'REAL.CLP': "PGM\nSNDPGMMSG 'real'\nENDPGM" });
  await call('set_stand_ins', { add: [{ kind: 'program', name: 'OTHER/REAL' }] });
  expect(texts(await run('CALL REAL'))).toEqual(['real']);
  await call('set_stand_ins', { add: [{ kind: 'program', name: 'LIB/REAL' }] });
  const record = await run('CALL REAL X');
  expect([texts(record), record.standIns[0].arguments]).toEqual([[], [{ name: 'PARM1', value: null }]]);
});

test.each([
  [{ replies: [{ set: [{ parameter: 'RATE', value: '1000' }] }] }, 'Parameter 2'],
  [{ replies: [{ set: [{ parameter: 'OTHER', value: '1' }] }] }, 'not among'],
  [{ replies: [{ messages: [{ type: 'INFO', id: 'X', text: '' }] }] }, 'not a message id'],
  [{ kind: 'command' }, 'declares none'],
  [{ kind: 'command', name: 'chgvar' }, 'part of the CL language'],
])('a faulty script is refused and declares nothing (%#)', async (change, words) => {
  const { call } = await estateWith();
  const add = [
    { kind: 'command', name: 'FTP' },
    { ...GETRATE, ...change },
  ];
  await expect(call('set_stand_ins', { add })).rejects.toThrow(words);
  expect(await call('set_stand_ins')).toEqual({ standIns: [] });
});
