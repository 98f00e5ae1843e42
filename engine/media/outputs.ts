// The `outputs` of a run record: each named file before the run, what changed in it, and how it stands after.

import { ChangeCapture } from '../store/change-capture.ts';
import type { MemberView } from '../store/member-view.ts';
import { keptRow, rowLength, type Span } from '../store/rows.ts';
import { findDatabaseFile, memberView } from '../system/database-files.ts';
import type { Estate } from '../system/estate.ts';
import { Members } from '../system/members.ts';
import type { Scope } from '../system/objects.ts';
import { Refusal } from '../system/refusal.ts';
import { hexOf, type PageSize, type Records, RecordsPage, rowText, type TextRow } from './record-text.ts';
import { pageOf } from './records.ts';

export interface RecordImage {
  rowText: TextRow;
  hex: string;
}

export interface RecordChange {
  rrn: number;
  kind: 'added' | 'changed' | 'deleted';
  before: RecordImage | null;
  after: RecordImage | null;
}

export interface Output extends Records {
  /** LIBRARY/FILE, and (MEMBER) if one was named. */
  file: string;
  /** Whether the member is there after the run. */
  exists: boolean;
  /** Null if the member was not there. */
  before: Records | null;
  /** In order of record number. There are `changesTotal` in all. */
  changes: RecordChange[];
  changesTotal: number;
}

/** For each of `before`, `changes` and the records after. */
const OUTPUT_PAGE: PageSize = { records: 1000, characters: 600_000 };

const OUTPUT_NAME = /^(?:([^\s/()]+)\/)?([^\s/()]+)(?:\(([^\s/()]+)\))?$/;

class WatchedFile {
  private readonly name: string;
  private readonly member: string | undefined;
  private home: string;
  private readonly start: { view: MemberView; capture: ChangeCapture; records: Records } | undefined;

  constructor(
    private readonly estate: Estate,
    [, library = '*LIBL', name, member]: RegExpExecArray,
    private readonly scope: Scope | undefined,
  ) {
    this.home = library;
    this.name = name;
    this.member = member;
    const view = this.currentView();
    this.start = view && { view, capture: new ChangeCapture(view.records), records: pageOf(view, OUTPUT_PAGE) };
  }

  stop(): void {
    this.start?.capture.stop();
  }

  entry(): Output {
    const view = this.currentView();
    const changes: RecordChange[] = [];
    let changesTotal = 0;
    let characters = 0;
    for (const [rrn, before, after] of this.differences(view)) {
      changesTotal++;
      if (changes.length >= OUTPUT_PAGE.records || characters >= OUTPUT_PAGE.characters) continue;
      const kind = before && after ? 'changed' : after ? 'added' : 'deleted';
      changes.push({ rrn, kind, before: imageOf(this.start?.view, before), after: imageOf(view, after) });
      characters += JSON.stringify(changes.at(-1)).length;
    }
    const records = view
      ? pageOf(view, OUTPUT_PAGE)
      : new RecordsPage({ length: 0, fields: [] }, OUTPUT_PAGE).finish(0, null);
    const file = `${this.home}/${this.name}${this.member ? `(${this.member})` : ''}`;
    return { file, exists: view !== undefined, before: this.start?.records ?? null, changes, changesTotal, ...records };
  }

  /** The physical rows of each record that the file shows otherwise than it did. */
  private *differences(view: MemberView | undefined): Generator<[number, Span | undefined, Span | undefined]> {
    const { start } = this;
    // If the name has come to mean another member, the old one is as good as cleared.
    if (start && start.view.records !== view?.records) start.capture.clearing();
    const highest = start?.capture.highest ?? 0;
    const numbers = function* (): Generator<number> {
      yield* start?.capture.touched() ?? [];
      yield* view?.arriving(highest + 1) ?? [];
    };
    for (const rrn of numbers()) {
      const before = start?.capture.original(rrn);
      const after = view?.records.blocks.row(rrn);
      const [was, is] = [shownBytes(start?.view, before), shownBytes(view, after)];
      if (was !== is) yield [rrn, was ? before : undefined, is ? after : undefined];
    }
  }

  /** A file found in the library list is held to the library where it was first found. */
  private currentView(): MemberView | undefined {
    const { estate, name, scope } = this;
    const file = findDatabaseFile(estate, { library: this.home, name }, scope);
    const member = file && estate.attached(Members).find(file.object, this.member);
    this.home = file?.object.library ?? this.home;
    return member && memberView(estate, file, member);
  }
}

function shownBytes(view: MemberView | undefined, physical: Span | undefined): string | undefined {
  const shown = view?.show(physical);
  return view && shown && keptRow(shown.row, rowLength(view.layout));
}

function imageOf(view: MemberView | undefined, physical: Span | undefined): RecordImage | null {
  const shown = view?.show(physical);
  return view && shown ? { rowText: rowText(view.layout, shown), hex: hexOf(shown.row, 0, view.layout.length) } : null;
}

/** Make one just before a job starts, call `entries` for each run record, and `stop` once the job has ended. */
export class OutputWatch {
  private readonly files: WatchedFile[];

  /** A name is LIB/FILE, or FILE to search the scope's library list, with (MEMBER) if not the first. */
  constructor(estate: Estate, names: readonly string[], scope?: Scope) {
    const parsed = names.map((name) => {
      const parts = OUTPUT_NAME.exec(name.toUpperCase());
      if (parts) return parts;
      throw new Refusal(400, 'invalid_argument', `The output "${name}" is not like LIB/FILE or LIB/FILE(MEMBER).`);
    });
    this.files = parsed.map((parts) => new WatchedFile(estate, parts, scope));
  }

  entries(): Output[] {
    return this.files.map((file) => file.entry());
  }

  stop(): void {
    for (const file of this.files) file.stop();
  }
}
