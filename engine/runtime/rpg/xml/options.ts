// The options of %XML, and what they do to a name.

import { Fault } from '../../../values/fault.ts';

const CHOICES = {
  doc: ['string', 'file'],
  ccsid: ['best', 'job', 'ucs2'],
  case: ['lower', 'upper', 'any', 'convert'],
  trim: ['all', 'none'],
  allowmissing: ['no', 'yes'],
  allowextra: ['no', 'yes'],
  ns: ['keep', 'remove', 'merge'],
} as const;

const NAMES = ['path', 'datasubf', 'countprefix', 'nsprefix'] as const;

export type XmlOptions = { [Name in keyof typeof CHOICES]: (typeof CHOICES)[Name][number] } & {
  [Name in (typeof NAMES)[number]]?: string;
};

/** Each choice defaults to its first value. */
export function readOptions(text: string): XmlOptions {
  const options = new Map<string, string>(Object.entries(CHOICES).map(([name, [first]]) => [name, first]));
  for (const option of text.split(' ').filter(Boolean)) {
    const [, written = '', value = ''] = /^(\w+)=(.+)$/.exec(option) ?? [];
    const name = written.toLowerCase();
    const choices: readonly string[] | undefined = Object.entries(CHOICES).find(([known]) => known === name)?.[1];
    if (!(choices?.includes(value.toLowerCase()) ?? NAMES.some((known) => known === name)))
      throw new Fault('RNX0352', option);
    options.set(name, choices ? value.toLowerCase() : value);
  }
  return Object.fromEntries(options) as XmlOptions;
}

/** The XML name as the path option must spell it. */
export function withoutNamespace({ ns }: XmlOptions, name: string): string {
  return ns === 'keep' ? name : ns === 'merge' ? name.replace(':', '_') : name.slice(name.indexOf(':') + 1);
}

/** The RPG name that an XML name matches, or nothing if its case rules that out. */
export function rpgName(options: XmlOptions, xmlName: string): string {
  const name = withoutNamespace(options, xmlName);
  const upper = name.toUpperCase();
  if (options.case === 'convert')
    return upper
      .normalize('NFD')
      .replace(/\p{M}/gu, '')
      .replace(/[^A-Z0-9]+/g, '_')
      .replace(/^_/, '');
  return options.case === 'any' || name === (options.case === 'upper' ? upper : name.toLowerCase()) ? upper : '';
}
