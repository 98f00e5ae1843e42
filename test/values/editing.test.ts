import { expect, test } from 'vitest';
import { fromEbcdic } from '../../engine/values/ebcdic.ts';
import { compileEditCode, compileEditWord } from '../../engine/values/editing.ts';

function edited(editor, value) {
  const text = fromEbcdic(editor.edit(value));
  expect(text).toHaveLength(editor.length);
  return text;
}

// Recorded on IBM i 7.5, for a field of nine digits with two decimals.
test.each([
  ['1', -123456, '    1,234.56'],
  ['3', -123456, '   1234.56'],
  ['Z', -123456, '   123456'],
  ['A', -123456, '    1,234.56CR'],
  ['J', -123456, '    1,234.56-'],
  ['L', -123456, '   1234.56-'],
  ['N', -123456, '    -1,234.56'],
  ['P', -123456, '   -1234.56'],
  ['X', -123456, '00012345O'],
  ['1', 0, '         .00'],
  ['2', 0, '            '],
  ['J', 0, '         .00 '],
  ['Z', 0, '         '],
])('edit code %s of %d', (code, value, expected) => {
  expect(edited(compileEditCode(code, 9, 2), value)).toBe(expected);
});

test.each([
  ['K', 5, 1, { asteriskFill: true }, -125, '***12.5-'],
  ['K', 5, 1, { currency: '$' }, 125, '   $12.5 '],
  ['A', 6, 2, { currency: '$' }, -123456, '$1,234.56CR'],
  ['2', 3, 0, { asteriskFill: true }, 0, '***'],
  ['1', 4, 0, {}, 0, '    0'],
  ['1', 6, 2, { decimalEdit: ',' }, 123456, '1.234,56'],
  ['3', 3, 2, { decimalEdit: '0,' }, 5, '0,05'],
  ['N', 3, 0, {}, -999, '-999'],
  ['1', 20, 0, {}, 12345678901234567890n, '12,345,678,901,234,567,890'],
  ['Y', 6, 0, {}, 31226, ' 3/12/26'],
  ['Y', 6, 0, {}, 0, ' 0/00/00'],
  ['Y', 7, 0, { dateSeparator: '-' }, 10203, '  1-02-03'],
  ['Y', 8, 0, {}, 1141999, ' 1/14/1999'],
  ['W', 8, 0, {}, 19990114, '1999/01/14'],
  ['W', 5, 0, {}, 1032, ' 1/032'],
])('edit code %s for %d digits, %d decimals and %o', (code, digits, scale, options, value, expected) => {
  expect(edited(compileEditCode(code, digits, scale, options), value)).toBe(expected);
});

test.each([
  ['   ,   ,  0.  ', 9, -123456, '      1,234.56'],
  ['   ,   ,  0.  CR', 9, -123456, '      1,234.56CR'],
  ['   ,   ,  *.  ', 9, -123456, '******1,234.56'],
  ['   ,   ,  0.  ', 9, 0, '           .00'],
  ['  ,   , $0.  ', 9, 12, '         $.12'],
  ['  ,   , $0.  ', 9, 123456, '    $1,234.56'],
  ['  ,   , $0.  ', 9, 123456789, '$1,234,567.89'],
  ['$ ,   ,  0.  ', 9, 123456, '$    1,234.56'],
  ['$ ,   ,*  .  ', 9, 123456, '$****1,234.56'],
  ['0   -  -    ', 9, 12345678, ' 012-34-5678'],
  ['  XX  ', 3, 5, '     5'],
  ['  0&CR&NET', 3, 10, ' 10    NET'],
  ['  0&CR&NET', 3, -10, ' 10 CR NET'],
  [' 0CR-', 2, 5, ' 5  -'],
  ['   ', 3, 0, '   '],
])('edit word [%s] for %d digits and %d', (word, digits, value, expected) => {
  expect(edited(compileEditWord(word, digits), value)).toBe(expected);
});

test('a code or word that does not suit the field says why', () => {
  expect(compileEditWord(' $0.  ', 5).problem).toMatch(/room for 4 digits/);
  expect(compileEditCode('Y', 2, 0).problem).toMatch(/2 digits/);
  expect(compileEditCode('E', 5, 0).problem).toMatch(/not an edit code/);
  expect(compileEditCode('Z', 5, 0, { asteriskFill: true }).problem).toMatch(/asterisk/);
});
