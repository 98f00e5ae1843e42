**FREE
ctl-opt dftactgrp(*no) actgrp(*new);
dcl-f accounts usage(*output) usropn commit;
dcl-pi *n;
  digit char(1);
end-pi;
dcl-pr qcmdexc extpgm;
  command char(20) const;
  length packed(15 : 5) const;
end-pr;
qcmdexc('STRCMTCTL *CHG' : 20);
open accounts;
id = %int(digit);
write account;
balance = 1 / id;
return;
