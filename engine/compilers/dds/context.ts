import type { FileDescription, QualifiedName } from '../../values/layout.ts';
import type { CompileEnvironment } from '../compiler.ts';
import { type DiagnosticDescription, Diagnostics, NOT_IMPLEMENTED } from '../diagnostics.ts';
import { DDS } from './messages.ts';

export interface OnLine {
  line: number;
}

export type FileFinder = Pick<CompileEnvironment, 'describeFile'>;
export type FoundFile = QualifiedName & { description: FileDescription };

/** One DDS compilation: where its diagnostics go, and how it finds other files. */
export class DdsContext {
  readonly diagnostics = new Diagnostics();

  constructor(
    private readonly member: string,
    private readonly environment: FileFinder,
  ) {}

  /** Gives undefined, so that a caller can report and give up in one statement. */
  report(description: DiagnosticDescription, at: OnLine, ...values: (string | number)[]): undefined {
    this.diagnostics.report(description, { member: this.member, line: at.line }, ...values);
  }

  unsupported(construct: string, at: OnLine): undefined {
    this.report(NOT_IMPLEMENTED, at, construct);
  }

  /** `written` is FILE or LIBRARY/FILE. */
  findFile(written: string, at: OnLine): FoundFile | undefined {
    const [name, library] = written.split('/').reverse();
    const found = this.environment.describeFile(name, library === '*LIBL' ? undefined : library);
    return found ?? this.report(DDS.fileNotFound, at, written);
  }
}
