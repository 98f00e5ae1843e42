**FREE
ctl-opt dftactgrp(*no) actgrp(*caller);
dcl-pr send extpgm('QMHSNDPM');
  *n char(7) const; *n char(20) const; *n char(30) const; *n int(10) const; *n char(10) const; *n char(10) const;
  *n int(10) const; *n char(4); *n char(8) const;
end-pr;
dcl-s key char(4);
send('' : '' : 'to the entry procedure' : 22 : '*INFO' : '*' : 1 : key : *allx'00');
send('' : '' : 'to the caller' : 13 : '*INFO' : '*' : 2 : key : *allx'00');
fail();
dsply 'not reached';
return;

dcl-proc fail;
  send('USR0001' : 'MSGS      *LIBL' : 'ABC' : 3 : '*ESCAPE' : '*PGMBDY' : 1 : key : *allx'00');
end-proc;
