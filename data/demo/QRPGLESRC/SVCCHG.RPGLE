**FREE
// SVCCHG: takes the monthly service charge, once for each month end.
//
// An active account pays when it is below its product's minimum balance, and a
// dormant one always pays. A charge never takes a balance below zero.
ctl-opt dftactgrp(*no);

dcl-f ACCTOPEN usage(*update) keyed;
dcl-f TXNJRNL usage(*input : *output) keyed;

dcl-c DORMANT_FEE 3.00;

dcl-s cycle date;
dcl-s charge like(ACBAL);
dcl-s total like(ACBAL);
dcl-s accounts packed(7);
dcl-s message char(52);

cycle = cycleEnd(businessDate());

read ACCTOPEN;
dow not %eof(ACCTOPEN);
  if ACLCHG < cycle;
    charge = monthlyFee();
    if charge > ACBAL;
      charge = ACBAL;
    endif;
    if charge > 0;
      postEntry('SVC' : -charge : 'Monthly service charge');
      total += charge;
      accounts += 1;
    endif;
    ACLCHG = cycle;
    update ACCTMSTR;
  endif;
  read ACCTOPEN;
enddo;

message = 'SVCCHG: ' + %char(accounts) + ' accounts charged ' + %char(total);
dsply message;
*inlr = *on;

dcl-proc monthlyFee;
  dcl-pi *n packed(5 : 2);
  end-pi;

  select;
    when ACSTAT = 'D';
      return DORMANT_FEE;
    when ACPROD = 'CK' and ACBAL < 1500;
      return 12.00;
    when ACPROD = 'SV' and ACBAL < 300;
      return 5.00;
    when ACPROD = 'MM' and ACBAL < 10000;
      return 15.00;
  endsl;
  return 0;
end-proc;

/copy QRPGLESRC,CYCLE
