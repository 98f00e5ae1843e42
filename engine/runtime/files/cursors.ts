// Chooses the kind of cursor that an open needs, and puts it where an override says.

import { Outcome, type RecordCursor } from '../../store/cursor.ts';
import type { PartSource } from '../../store/cursor-part.ts';
import { JoinCursor } from '../../store/join-cursor.ts';
import type { LockOwner } from '../../store/locks.ts';
import { MemberCursor } from '../../store/member-cursor.ts';
import type { MemberView } from '../../store/member-view.ts';
import { MergedCursor } from '../../store/merged-cursor.ts';
import type { Lacking } from '../../store/merged-order.ts';
import type { CursorOptions } from '../../store/ordered-cursor.ts';
import type { DatabaseDescription } from '../../system/database-files.ts';
import { slotsOf } from '../../system/logical-slots.ts';
import type { MemberPart } from '../../system/members.ts';
import { byteLength } from '../../values/data-type.ts';
import { BLANK_BYTE, type ByteString } from '../../values/ebcdic.ts';
import { mergedKeyCount } from '../../values/record-format.ts';

export type KeyPosition = '*KEYB' | '*KEYBE' | '*KEY' | '*KEYAE' | '*KEYA';

export type StartPosition =
  '*START' | '*END' | { rrn: number } | { relation: KeyPosition; keyCount: number; key: ByteString };

/** With `inTurn`, the parts are whole members, to be read one after another. */
export function cursorOver(
  description: DatabaseDescription,
  parts: MemberPart[],
  options: CursorOptions,
  lacking: Lacking,
  inTurn = false,
): RecordCursor {
  const formats = description.kind === 'logical' ? slotsOf(description).map(({ format }) => format) : [];
  const sources = parts.map(({ slot, view: { records, path } }): PartSource => {
    return { records, path, format: (formats[slot] ?? description.formats[0]).name };
  });
  const [first] = formats;
  if (first?.join) return new JoinCursor(sources, first, first.join, options, lacking);
  if (parts.length === 1 && description.formats.length === 1) {
    return new MemberCursor(sources[0].records, sources[0].path, options, sources[0].format);
  }
  if (inTurn) return new MergedCursor(sources, { sharedKeys: () => 0, searchable: false, lacking }, options);
  const sharedKeys = (low: number, high: number): number =>
    mergedKeyCount(formats.slice(parts[low].slot, parts[high].slot + 1));
  // Several members have no arrival order in common, so they are read by key whatever the program asks for.
  const searchable = formats.some(({ keys }) => keys.length > 0);
  return new MergedCursor(sources, { sharedKeys, searchable, lacking }, { ...options, keyed: true });
}

/** False if the record that the override names is not there. */
export function position(cursor: RecordCursor, view: MemberView, at: StartPosition, owner: LockOwner): boolean {
  if (at === '*START') return true;
  if (at === '*END') return cursor.positionAtEnd() === Outcome.done;
  if ('rrn' in at) return cursor.positionAtRrn(at.rrn) === Outcome.equal;
  const { relation, keyCount } = at;
  const { fields } = view.path.keys;
  if (keyCount > fields.length) return false;
  const key = Buffer.alloc(
    fields.reduce((total, field) => total + byteLength(field.type), 0),
    BLANK_BYTE,
  );
  key.write(at.key, 'latin1');
  // A cursor of its own does the search, so that the program's areas stay as they are.
  const areas = { record: { bytes: Buffer.alloc(view.layout.length), offset: 0 }, key: { bytes: key, offset: 0 } };
  const finder = new MemberCursor(view.records, view.path, { keyed: true, areas, owner });
  try {
    const pastKey = relation === '*KEYA' || relation === '*KEYBE';
    const isEqual = finder.positionAt(keyCount) === Outcome.equal;
    if (relation === '*KEY' && !isEqual) return false;
    const exact = isEqual && relation === '*KEYBE';
    if (pastKey && !exact) finder.positionAfter(keyCount);
    const backward = relation.startsWith('*KEYB') && !exact;
    const outcome = backward ? finder.readPrevious(false) : finder.readNext(false);
    return outcome === Outcome.done && cursor.positionAtRrn(finder.rrn) === Outcome.equal;
  } finally {
    finder.close();
  }
}
