// A file of any number of 128-byte records, which a program fills, and programs that change it.

export const BULK_RECORD_BYTES = 128;

const program = (file: string, body: string) =>
  `**FREE\ndcl-f BULK ${file};\ndcl-pi *n;\n  count packed(15:5);\nend-pi;\ndcl-s n int(10);\n${body}\n*inlr = *on;\n`;

/** Record n has ID n, AMOUNT n / 100 and a SHUFFLED value that is far from its neighbours'. */
export const BULK_FILES = [
  {
    path: 'BULK.PF',
    text: [
      '     A                                      UNIQUE',
      '     A          R BULKR',
      '     A            ID             9P 0',
      '     A            AMOUNT        11P 2',
      '     A            SHUFFLED       9P 0',
      '     A            NOTE         112A',
      '     A          K ID',
    ].join('\n'),
  },
  {
    path: 'FILL.RPGLE',
    text: program(
      'usage(*output)',
      `for n = 1 to %int(count);
  ID = n;
  AMOUNT = n / 100;
  SHUFFLED = %rem(n * 7919 : 10000019);
  NOTE = 'Record';
  write BULKR;
endfor;`,
    ),
  },
  {
    path: 'TOUCH.RPGLE',
    text: program('keyed usage(*update)', "ID = count;\nchain ID BULK;\nNOTE = 'Touched';\nupdate BULKR;"),
  },
  { path: 'PENDING.RPGLE', text: program('keyed usage(*delete) commit', 'ID = count;\ndelete ID BULK;') },
  { path: 'DROP.RPGLE', text: program('keyed usage(*delete)', 'ID = count;\ndelete ID BULK;') },
];

/** After these, in one job, record 1 is deleted but that is not committed. */
export const UNCOMMITTED_DELETE = [
  'CRTJRNRCV BIG/RCV',
  'CRTJRN BIG/JRN BIG/RCV',
  'STRJRNPF BIG/BULK BIG/JRN',
  'STRCMTCTL LCKLVL(*CHG) CMTSCOPE(*JOB)',
  'CALL PENDING 1',
];

/** Runs a command with BIG in the library list until it is over, and fails unless it completed. */
export async function complete(call, cmd: string, options: Record<string, unknown> = {}) {
  let run = await call('run_batch', { cmd, libl: ['BIG'], ...options });
  while (run.status === 'running') run = await call('wait_job', { job: run.id, workspace: options.workspace });
  if (run.status !== 'completed') throw new Error(JSON.stringify(run.joblog));
  return run;
}

/** Makes BIG/BULK with that many records. */
export async function loadBulk(call, records: number, where = {}) {
  const { members } = await call('upload_source', { lib: 'BIG', files: BULK_FILES, ...where });
  if (members.some(({ status }) => status !== 'ok')) throw new Error(JSON.stringify(members));
  await complete(call, `CALL FILL ${records}`, where);
}
