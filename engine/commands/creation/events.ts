// Diagnostics as the records of an EVFEVENT file, which editors read to mark errors.

import type { Diagnostic, SourceMember } from '../../compilers/compiler.ts';
import { openDatabaseFile } from '../../runtime/files/database-file.ts';
import { timeText } from '../../system/clock.ts';
import type { Job } from '../../system/job.ts';
import { Members } from '../../system/members.ts';
import type { Steps } from '../../system/steps.ts';
import { toEbcdic } from '../../values/ebcdic.ts';
import type { QualifiedName } from '../../values/layout.ts';

const RECORD_LENGTH = 400;
const MOST_TEXT = 300;

/** By tens of severity. */
const CLASSES = 'IWESSTTTTT';

function digits(value: number, count: number): string {
  return `${value}`.padStart(count, '0');
}

function errorRecord(fileId: string, { id, severity, line, text: whole }: Diagnostic): string {
  const place = digits(line, 6);
  // The record is one line in a single-byte code page.
  const text = whole.replace(/[^ -~\xa0-\xff]/gu, '?').slice(0, MOST_TEXT);
  const kind = `${id} ${CLASSES[Math.floor(severity / 10)]} ${digits(severity, 2)}`;
  return `ERROR      0 ${fileId} 1 ${place} ${place} 000 ${place} 000 ${kind} ${digits(text.length, 3)} ${text}`;
}

/** The first member is the one compiled, from `file`. The others are its includes, which go by their names alone. */
export function eventRecords(
  now: number,
  file: QualifiedName,
  [source, ...includes]: SourceMember[],
  diagnostics: Diagnostic[],
): string[] {
  const stamp = timeText(now).replace(/\D/g, '').slice(0, 14);
  const block = ({ name, text }: SourceMember, number: number, path: string, inner: string[]): string[] => {
    const fileId = digits(number, 3);
    return [
      `FILEID     0 ${fileId} 000000 ${digits(path.length, 3)} ${path} ${stamp} 0`,
      ...inner,
      ...diagnostics.filter(({ member }) => member === name).map((diagnostic) => errorRecord(fileId, diagnostic)),
      `FILEEND    0 ${fileId} ${digits(text.replace(/\n$/, '').split('\n').length, 6)}`,
    ];
  };
  const faulty = includes.filter(
    ({ name }) => name !== source.name && diagnostics.some(({ member }) => member === name),
  );
  const inner = faulty.flatMap((member, index) => block(member, index + 2, member.name, []));
  return [
    `TIMESTAMP  0 ${stamp}`,
    'PROCESSOR  0 000 1',
    ...block(source, 1, `${file.library}/${file.name}(${source.name})`, inner),
  ];
}

/** OPTION(*EVENTF): the records replace the member of EVFEVENT that is named like the object, in its library. */
export function* writeEvents(job: Job, { library, name }: QualifiedName, records: string[]): Steps {
  const file = `FILE(${library}/EVFEVENT)`;
  const object = job.estate.objects.find('EVFEVENT', '*FILE', library, job);
  if (!object) yield* job.execute(`CRTPF ${file} RCDLEN(${RECORD_LENGTH}) MBR(*NONE) MAXMBRS(*NOMAX)`);
  const exists = object && job.estate.attached(Members).find(object, name);
  yield* job.execute(`${exists ? 'CLRPFM' : 'ADDPFM'} ${file} MBR(${name})`);
  const record = { bytes: Buffer.alloc(RECORD_LENGTH), offset: 0 };
  const usage = { keyed: false, input: false, update: false, delete: false, output: true };
  const { cursor } = openDatabaseFile(job, {
    name: 'EVFEVENT',
    library,
    member: name,
    ...usage,
    areas: { record, key: record, recordLength: RECORD_LENGTH },
  });
  for (const text of records) {
    record.bytes.write(toEbcdic(text.padEnd(RECORD_LENGTH)), 'latin1');
    cursor.write();
  }
  cursor.close();
}
