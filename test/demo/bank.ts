// The demo bank's night, computed from its seed rows and docs/demo.md with none of the engine's code.

import { readFileSync } from 'node:fs';

export type Row = Record<string, string>;
export type Bank = Record<'ACCTMST' | 'TXNJRNL' | 'GLBAL', Row[]>;

const DAY = 86_400_000;
/** By product: the minimum balance and the fee, in cents. */
const FEES = { CK: [150_000n, 1200n], SV: [30_000n, 500n], MM: [1_000_000n, 1500n] };
const OFFSET_ACCOUNTS = { DEP: '100100', WDL: '100100', SVC: '400100', INT: '500100' };

const units = (text: string) => BigInt(text.replace('.', ''));

function plus(text: string, amount: bigint) {
  const scale = text.split('.')[1].length;
  const sum = units(text) + amount;
  const digits = String(sum < 0n ? -sum : sum).padStart(scale + 1, '0');
  return `${sum < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

/** Rows are as `rowsText` gives them, in arrival order. */
export function seedBank(): Bank {
  const read = (file) =>
    JSON.parse(readFileSync(new URL(`../../data/demo/rows/${file}.rows.json`, import.meta.url), 'utf8'));
  return { ACCTMST: read('ACCTMST'), TXNJRNL: read('TXNJRNL'), GLBAL: read('GLBAL') };
}

const openAccounts = (bank: Bank) => bank.ACCTMST.filter((account) => account.ACSTAT !== 'C');

function lastMonthEnd(date: string) {
  const tomorrow = new Date(Date.parse(date) + DAY);
  return new Date(Date.UTC(tomorrow.getUTCFullYear(), tomorrow.getUTCMonth(), 0)).toISOString().slice(0, 10);
}

function post(bank: Bank, account: Row, date: string, code: string, cents: bigint, description: string) {
  account.ACBAL = plus(account.ACBAL, cents);
  bank.TXNJRNL.push({
    TXID: String(bank.TXNJRNL.length + 1),
    TXACCT: account.ACCTNO,
    TXDATE: date,
    TXCODE: code,
    TXAMT: plus('0.00', cents),
    TXDESC: description,
    TXPOST: 'N',
  });
}

/** Each changes `bank` as the program of its name does on a job date such as 2025-06-30. */
export const PROGRAMS = {
  INTACCR(bank: Bank, date: string) {
    for (const account of openAccounts(bank).filter(({ ACLACR }) => ACLACR < date)) {
      const days = BigInt((Date.parse(date) - Date.parse(account.ACLACR)) / DAY);
      // Cents times thousandths of a percent already have the five decimals of an accrual.
      const product = units(account.ACBAL) * units(account.ACRATE) * days;
      if (product > 0n) account.ACACCR = plus(account.ACACCR, (product + 18_250n) / 36_500n);
      account.ACLACR = date;
    }
  },

  INTCRED(bank: Bank, date: string) {
    const cycle = lastMonthEnd(date);
    for (const account of openAccounts(bank).filter(({ ACLCRD }) => ACLCRD < cycle)) {
      if (account.ACLCRD.slice(0, 4) < cycle.slice(0, 4)) account.ACYTDI = '0.00';
      const cents = units(account.ACACCR) / 1000n;
      if (cents > 0n) post(bank, account, date, 'INT', cents, 'Interest credit');
      account.ACACCR = plus(account.ACACCR, -cents * 1000n);
      account.ACYTDI = plus(account.ACYTDI, cents);
      account.ACLCRD = cycle;
    }
  },

  SVCCHG(bank: Bank, date: string) {
    const cycle = lastMonthEnd(date);
    for (const account of openAccounts(bank).filter(({ ACLCHG }) => ACLCHG < cycle)) {
      const balance = units(account.ACBAL);
      const [minimum, productFee] = FEES[account.ACPROD];
      const fee = account.ACSTAT === 'D' ? 300n : balance < minimum ? productFee : 0n;
      const charge = fee < balance ? fee : balance;
      if (charge > 0n) post(bank, account, date, 'SVC', -charge, 'Monthly service charge');
      account.ACLCHG = cycle;
    }
  },

  GLPOST(bank: Bank) {
    for (const entry of bank.TXNJRNL.filter(({ TXPOST }) => TXPOST === 'N')) {
      for (const ledger of bank.GLBAL) {
        if (ledger.GLACCT === OFFSET_ACCOUNTS[entry.TXCODE]) ledger.GLAMT = plus(ledger.GLAMT, units(entry.TXAMT));
        if (ledger.GLACCT === '200100') ledger.GLAMT = plus(ledger.GLAMT, -units(entry.TXAMT));
      }
      entry.TXPOST = 'Y';
    }
  },
};

/** The bank after DBNIGHT has run on each of the dates. */
export function afterNights(...dates: string[]): Bank {
  const bank = seedBank();
  for (const date of dates) for (const program of Object.values(PROGRAMS)) program(bank, date);
  return bank;
}
