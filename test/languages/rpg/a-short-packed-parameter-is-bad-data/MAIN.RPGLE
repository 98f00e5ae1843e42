**free
dcl-pr callee extpgm; number packed(3); end-pr;
dcl-ds *n; number packed(3) inz(123); after char(1); end-ds;
callee(number);
return;
