**FREE
ctl-opt dftactgrp(*no) actgrp('APP');
dcl-pr qcmdexc extpgm;
  command char(20) const;
  length packed(15 : 5) const;
end-pr;
dcl-pr outside extpgm end-pr;
qcmdexc('OVRDBF ONE TWO' : 20);
outside();
return;
