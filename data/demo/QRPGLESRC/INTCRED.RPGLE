**FREE
// INTCRED: credits accrued interest, once for each month end.
//
// Whole cents are credited. The fraction of a cent stays accrued for next month.
ctl-opt dftactgrp(*no);

dcl-f ACCTOPEN usage(*update) keyed;
dcl-f TXNJRNL usage(*input : *output) keyed;

dcl-s cycle date;
dcl-s interest like(ACBAL);
dcl-s total like(ACBAL);
dcl-s accounts packed(7);
dcl-s message char(52);

cycle = cycleEnd(businessDate());

read ACCTOPEN;
dow not %eof(ACCTOPEN);
  if ACLCRD < cycle;
    if %subdt(ACLCRD : *years) < %subdt(cycle : *years);
      ACYTDI = 0;
    endif;
    interest = ACACCR;
    if interest > 0;
      postEntry('INT' : interest : 'Interest credit');
      ACACCR -= interest;
      ACYTDI += interest;
      total += interest;
      accounts += 1;
    endif;
    ACLCRD = cycle;
    update ACCTMSTR;
  endif;
  read ACCTOPEN;
enddo;

message = 'INTCRED: ' + %char(accounts) + ' accounts credited ' + %char(total);
dsply message;
*inlr = *on;

/copy QRPGLESRC,CYCLE
