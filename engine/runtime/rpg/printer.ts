// RPG's output to a printer file, and when a page counts as full.

import { readBytes } from '../../values/ebcdic.ts';
import type { Spacing } from '../../values/layout.ts';
import { checkedBytes, type Pointer } from '../../values/storage.ts';
import type { PrinterFile } from '../files/printer-file.ts';
import { areaOf, FileStatus, type RpgFile } from './file.ts';

export const Printed = { onSamePage: 0, overflow: 1, onNewPage: 2 } as const;
export type Printed = (typeof Printed)[keyof typeof Printed];

const INDICATOR_BYTES = 99;

function print(file: RpgFile, format: string, write: (printer: PrinterFile) => void): Printed {
  const { printer } = file;
  if (!printer) throw file.fail('WRITE', FileStatus.closed);
  const { page } = printer;
  try {
    if (!file.declaration.handlesOverflow && printer.overflow) printer.newPage();
    write(printer);
  } catch (thrown) {
    throw file.failWith('WRITE', FileStatus.other, thrown);
  }
  file.status = 0;
  file.feedback?.noteOperation('WRITE', format);
  if (printer.spacedOverOverflow) return Printed.overflow;
  if (!printer.overflow || file.overflowPage === printer.page)
    return printer.page === page ? Printed.onSamePage : Printed.onNewPage;
  file.overflowPage = printer.page;
  return Printed.overflow;
}

export function printRecord(file: RpgFile, format: string, indicators: Pointer): Printed {
  checkedBytes(indicators, 0, INDICATOR_BYTES);
  return print(file, format, (printer) => printer.writeFormat(format, file.areas.record, areaOf(indicators)));
}

export function printLine(file: RpgFile, spacing: Spacing): Printed {
  const { bytes, offset } = file.areas.record;
  return print(file, '', (printer) =>
    printer.printLine(readBytes(bytes, offset, file.declaration.recordLength), spacing),
  );
}
